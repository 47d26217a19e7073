package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// addonLabel names the add-on on its workloads and pods.
const addonLabel = "rehearsal.drydock.invalid/addon"

func ofAddon(name string) metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: addonLabel + "=" + name}
}

// shape is what an add-on runs: a controller, an agent on every node, or both.
type shape struct {
	controller, agent string
	replicas          int32
	// section is the key in its values under which the controller is set, or empty for the top.
	section string
	// tolerations are the controller's, unless its values give others.
	tolerations []core.Toleration
	// service names its Service, which a webhook may refuse.
	service string
}

// The controllers' own tolerations are the defaults in their add-ons' schemas.
var (
	critical   = []core.Toleration{{Key: "CriticalAddonsOnly", Operator: core.TolerationOpExists}}
	everything = []core.Toleration{{Operator: core.TolerationOpExists}}
	ofCSI      = append(slices.Clip(critical), core.Toleration{Operator: core.TolerationOpExists, Effect: core.TaintEffectNoExecute, TolerationSeconds: new(int64(300))})
	ofCoreDNS  = append(slices.Clip(critical), core.Toleration{Key: "node-role.kubernetes.io/control-plane", Effect: core.TaintEffectNoSchedule})
)

// shapes holds the add-ons whose pods are known. Any other starts none.
var shapes = map[string]shape{
	"vpc-cni":                   {agent: "aws-node"},
	"kube-proxy":                {agent: "kube-proxy"},
	"eks-pod-identity-agent":    {agent: "eks-pod-identity-agent"},
	"eks-node-monitoring-agent": {agent: "eks-node-monitoring-agent"},
	"coredns":                   {controller: "coredns", replicas: 2, tolerations: ofCoreDNS, service: "kube-dns"},
	"metrics-server":            {controller: "metrics-server", replicas: 2, tolerations: critical, service: "metrics-server"},
	"snapshot-controller":       {controller: "snapshot-controller", replicas: 2, tolerations: ofCSI},
	"external-dns":              {controller: "external-dns", replicas: 1, tolerations: critical},
	"aws-ebs-csi-driver":        {controller: "ebs-csi-controller", agent: "ebs-csi-node", replicas: 2, section: "controller", tolerations: ofCSI},
	"aws-efs-csi-driver":        {controller: "efs-csi-controller", agent: "efs-csi-node", replicas: 2, section: "controller", tolerations: everything},
	"aws-fsx-csi-driver":        {controller: "fsx-csi-controller", agent: "fsx-csi-node", replicas: 2, section: "controller", tolerations: ofCSI},
	"amazon-cloudwatch-observability": {
		controller: "amazon-cloudwatch-observability-controller-manager", agent: "cloudwatch-agent", replicas: 1, section: "manager",
		service: "amazon-cloudwatch-observability-webhook-service",
	},
}

// placement is the part of an add-on's values that decides where its controller runs.
type placement struct {
	ReplicaCount *int32
	Tolerations  []core.Toleration
	NodeSelector map[string]string
	Affinity     *core.Affinity
	Resources    core.ResourceRequirements
}

func (sh shape) placement(values string) (p placement, err error) {
	text, err := yaml.YAMLToJSON([]byte(values))
	if sections := map[string]json.RawMessage{}; err == nil && sh.section != "" {
		err = json.Unmarshal(text, &sections)
		text = sections[sh.section]
	}
	if err == nil && text != nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return p, fmt.Errorf("its configuration values cannot be read: %w", err)
	}
	if p.Tolerations == nil {
		p.Tolerations = sh.tolerations
	}
	p.ReplicaCount = cmp.Or(p.ReplicaCount, &sh.replicas)
	return p, nil
}

// pods returns a workload's metadata, its selector and its pod.
func (p placement) pods(addon, name, version string) (metav1.ObjectMeta, *metav1.LabelSelector, core.PodTemplateSpec) {
	labels := labelsOf(addon, name)
	if p.NodeSelector == nil { // the real ones have an affinity
		p.NodeSelector = map[string]string{core.LabelOSStable: "linux"}
	}
	return metav1.ObjectMeta{Name: name, Labels: labels}, &metav1.LabelSelector{MatchLabels: labels}, core.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels},
		Spec: core.PodSpec{
			Tolerations: p.Tolerations, NodeSelector: p.NodeSelector, Affinity: p.Affinity,
			Containers: []core.Container{{Name: "main", Image: addon + ":" + version, Resources: p.Resources}},
		},
	}
}

// labelsOf gives coredns its real labels, since Fargate profiles select it by them.
func labelsOf(addon, workload string) map[string]string {
	if addon == "coredns" {
		return map[string]string{addonLabel: addon, "k8s-app": "kube-dns", "eks.amazonaws.com/component": addon}
	}
	return map[string]string{addonLabel: addon, "k8s-app": workload}
}
