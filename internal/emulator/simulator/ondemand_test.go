package simulator

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
)

func TestWhichPodsAFargateProfileSelects(t *testing.T) {
	profile := &types.FargateProfile{Selectors: []types.FargateProfileSelector{{Namespace: new("web-*")}, {Namespace: new("jobs"), Labels: map[string]string{"size": "s?"}}}}
	for _, c := range []struct {
		namespace, size string
		want            bool
	}{{"web-a", "", true}, {"web", "", false}, {"jobs", "s1", true}, {"jobs", "l1", false}} {
		if pod := (core.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Labels: map[string]string{"size": c.size}}}); selects(profile, pod) != c.want {
			t.Errorf("%+v is not so", c)
		}
	}
}

func TestAPoolTakesThePodsThatTolerateIt(t *testing.T) {
	var pool nodePool
	pool.Metadata.Name, pool.Spec.Template.Spec.Taints = "system", []core.Taint{{Key: "CriticalAddonsOnly", Effect: core.TaintEffectNoSchedule}}
	for name, c := range map[string]struct {
		spec core.PodSpec
		want bool
	}{
		"plain":           {core.PodSpec{}, false},
		"critical":        {core.PodSpec{Tolerations: critical}, true},
		"of another pool": {core.PodSpec{Tolerations: everything, NodeSelector: map[string]string{poolLabel: "gpu"}}, false},
	} {
		if pool.takes(core.Pod{Spec: c.spec}) != c.want {
			t.Errorf("a pod that is %s is taken: %t", name, !c.want)
		}
	}
}

func TestAStalledWorkloadIsNeitherAReleasesNorAnAddons(t *testing.T) {
	pod := func(meta metav1.ObjectMeta) *core.Pod {
		return &core.Pod{ObjectMeta: meta, Status: core.PodStatus{Conditions: []core.PodCondition{{Type: core.PodScheduled, Status: core.ConditionFalse, Message: "no GPU"}}}}
	}
	s := &Simulator{Kubernetes: fake.NewSimpleClientset(
		pod(metav1.ObjectMeta{Namespace: "web", Name: "own"}),
		pod(metav1.ObjectMeta{Namespace: "web", Name: "charted", Annotations: map[string]string{releaseAnnotation: "shop"}}),
		pod(metav1.ObjectMeta{Namespace: "web", Name: "dns", Labels: map[string]string{addonLabel: "coredns"}}),
	)}
	if stalls, err := s.StalledWorkloads(t.Context()); err != nil || len(stalls) != 1 || stalls[0].Reason != "the pod web/own has nowhere to run: no GPU" {
		t.Errorf("the stalls are %v: %v", stalls, err)
	}
}

func TestAmazonLinux2JoinsByItsScript(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write([]byte("#!/bin/bash\n/etc/eks/bootstrap.sh demo --kubelet-extra-args '--node-labels=a=b --register-with-taints=gpu=yes:NoSchedule --max-pods=$N'\n"))
	zip.Close()
	var launch Launch
	launch.Template.UserData = new(base64.StdEncoding.EncodeToString(packed.Bytes()))
	k, err := kubeletOf(launch)
	if err != nil || k.labels["a"] != "b" || len(k.taints) != 1 || k.taints[0].Effect != core.TaintEffectNoSchedule || k.maxPods != 0 {
		t.Errorf("the kubelet is %+v: %v", k, err)
	}
	for name, joins := range map[string]bool{"demo": true, "other": false} {
		if err := k.checkBootstrapScript(&types.Cluster{Name: &name}); (err == nil) != joins {
			t.Errorf("for the cluster %s: %v", name, err)
		}
	}
}

func TestAManagedGroupsRoleIsAddedToAwsAuthOnce(t *testing.T) {
	s := &Simulator{Kubernetes: fake.NewSimpleClientset()}
	for role, mode := range map[string]types.AuthenticationMode{"a/first": "CONFIG_MAP", "b/first": "CONFIG_MAP", "second": "API_AND_CONFIG_MAP", "third": "API"} {
		if err := s.mapNodeRole(t.Context(), &types.Cluster{AccessConfig: &types.AccessConfigResponse{AuthenticationMode: mode}}, "arn:aws:iam::1:role/"+role); err != nil {
			t.Fatal(err)
		}
	}
	awsAuth, err := s.Kubernetes.CoreV1().ConfigMaps("kube-system").Get(t.Context(), "aws-auth", metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if rows := awsAuth.Data["mapRoles"]; strings.Count(rows, "rolearn") != 2 || !strings.Contains(rows, "role/first") || !strings.Contains(rows, "role/second") {
		t.Errorf("the rows are:\n%s", rows)
	}
}
