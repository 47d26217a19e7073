package readback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
)

func poolParts(p *config.Platform) (all []part) {
	resolved := p.Resolve()
	if want := p.Addons.Karpenter; want != nil {
		all = append(all, part{stackgraph.Addons, "Karpenter", func(r *reader, ctx context.Context) error {
			return errors.Join(r.release(ctx, metav1.NamespaceSystem, "karpenter-crd", true),
				r.controller(ctx, "karpenter", "karpenter", want.Binding, "ec2:CreateFleet"))
		}})
	}
	if platform.Has[platform.AutoMode](resolved) {
		all = append(all, part{stackgraph.Addons, "Auto Mode", (*reader).autoMode})
	}
	pools := slices.Concat(platform.ComputeOf[platform.Karpenter](resolved).NodePools, platform.ComputeOf[platform.AutoMode](resolved).NodePools)
	for _, pool := range pools {
		all = append(all, part{stackgraph.Addons, "a node of pool " + pool.Name, func(r *reader, ctx context.Context) error {
			return r.nodePool(ctx, pool.Name, pool.WithDefaults(pool.Vpc))
		}})
	}
	return all
}

func (r *reader) autoMode(ctx context.Context) error {
	out, clusterErr := r.AWS.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &r.Platform.Name})
	storage, storageErr := r.Kubernetes.StorageV1().StorageClasses().Get(ctx, constructs.AutoModeStorageClass, metav1.GetOptions{})
	ingress, ingressErr := r.Kubernetes.NetworkingV1().IngressClasses().Get(ctx, constructs.AutoModeIngressClass, metav1.GetOptions{})
	if err := errors.Join(clusterErr, storageErr, ingressErr); err != nil {
		return err
	}
	if compute := out.Cluster.ComputeConfig; compute != nil && aws.ToBool(compute.Enabled) {
		sameSet(r, "the built-in pools", compute.NodePools, r.Platform.Cluster.AutoMode.Pools())
	} else {
		r.expect(false, "Auto Mode is off")
	}
	same(r, "the provisioner of volumes", storage.Provisioner, "ebs.csi.eks.amazonaws.com")
	same(r, "the controller of Ingresses", ingress.Spec.Controller, "eks.amazonaws.com/alb")
	if r.livedIn() {
		return nil
	}
	return r.Simulator.CheckAutoMode(ctx)
}

// nodePool has a pod ask for a node of the pool. The node stays, so that the destroy meets it.
func (r *reader) nodePool(ctx context.Context, name string, want constructs.NodePoolOptions) error {
	if r.livedIn() { // where a node would be billed
		r.Facts++
		return r.Kubernetes.Discovery().RESTClient().Get().AbsPath("/apis/karpenter.sh/v1/nodepools", name).Do(ctx).Error()
	}
	if err := r.Simulator.CheckNodePool(ctx, name); err != nil {
		return err
	}
	if len(want.InstanceTypes) > 0 && !slices.ContainsFunc(want.InstanceTypes, func(t string) bool { _, known := instances.Lookup(t); return known }) {
		return nil // nothing is known to make a Node of
	}
	node, err := r.nodeFor(ctx, name)
	if err != nil {
		return err
	}
	var taints, wantTaints []string
	for _, taint := range node.Spec.Taints {
		taints = append(taints, taint.ToString())
	}
	for _, taint := range want.Taints {
		wantTaints = append(wantTaints, strings.Replace(taint, "=:", ":", 1))
	}
	sameSet(r, "the taints of its node", taints, wantTaints)
	includes(r, "the labels of its node", node.Labels, want.Labels)
	kind := node.Labels[core.LabelInstanceTypeStable]
	r.expect(slices.Contains(want.InstanceTypes, kind) ||
		slices.ContainsFunc(want.InstanceCategories, func(category string) bool { return strings.HasPrefix(kind, category) }), "its node is a %s", kind)
	if want.Provisioner == constructs.ByKarpenter {
		r.hasKubelet(*node)
	}
	return nil
}

func (r *reader) nodeFor(ctx context.Context, pool string) (*core.Node, error) {
	api := r.Kubernetes.CoreV1()
	pods := api.Pods(metav1.NamespaceSystem)
	pod, err := pods.Create(ctx, &core.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "read-back-"}, Spec: core.PodSpec{
		NodeSelector: map[string]string{"karpenter.sh/nodepool": pool}, Tolerations: []core.Toleration{{Operator: core.TolerationOpExists}},
		Containers: []core.Container{{Name: "main", Image: "stand-in.invalid/pause"}},
	}}, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	name := pod.Name
	err = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(ctx context.Context) (_ bool, err error) {
		pod, err = pods.Get(ctx, name, metav1.GetOptions{})
		return err == nil && pod.Spec.NodeName != "", err
	})
	if err := errors.Join(err, pods.Delete(ctx, name, *metav1.NewDeleteOptions(0))); err != nil {
		return nil, fmt.Errorf("a pod that asks for it gets no node: %w", err)
	}
	return api.Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{})
}
