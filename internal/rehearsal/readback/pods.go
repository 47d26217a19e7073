package readback

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/platform"
)

// podParts are about where pods run, and which addresses they have.
func podParts(p *config.Platform) (all []part) {
	if p.Network.IPv6 {
		all = append(all, part{stackgraph.Cluster, "IPv6", (*reader).family})
	}
	for _, name := range slices.Sorted(maps.Keys(p.FargateProfiles)) {
		read := func(r *reader, ctx context.Context) error { return r.fargateProfile(ctx, name) }
		all = append(all, part{stackgraph.Nodes, "Fargate profile " + name, read})
	}
	if platform.ComputeOf[platform.Fargate](p.Resolve()).RunsCoredns() {
		all = append(all, part{stackgraph.Addons, "coredns on Fargate", (*reader).corednsOnFargate})
	}
	if slices.Contains(p.Resolve().AddonNames(), "nodeTerminationHandler") {
		all = append(all, part{stackgraph.Addons, "termination handler", (*reader).terminationHandler})
	}
	if p.Network.IPv6 || len(p.FargateProfiles) > 0 || platform.ComputeOf[platform.NodeGroups](p.Resolve()).HaveWindows() {
		all = append(all, part{stackgraph.Addons, "what pods need", (*reader).judgement})
	}
	return all
}

// judgement asks the emulator about what AWS creates without complaint, and would not work.
func (r *reader) judgement(ctx context.Context) error {
	if r.livedIn() {
		return nil
	}
	faults, err := r.Stage.Judge(ctx)
	r.Facts++
	for _, fault := range faults {
		r.Problems = append(r.Problems, fault.Err.Error())
	}
	return err
}

func (r *reader) family(ctx context.Context) error {
	out, err := r.AWS.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &r.Platform.Name})
	if err != nil {
		return err
	}
	services, err := output[string](r, "service_cidr")
	same(r, "the family", out.Cluster.KubernetesNetworkConfig.IpFamily, ekstypes.IpFamilyIpv6)
	same(r, "the range of Services", services, aws.ToString(out.Cluster.KubernetesNetworkConfig.ServiceIpv6Cidr))
	return err
}

func (r *reader) nodeSystem(node core.Node, want constructs.NodeGroupOptions) {
	same(r, "running Windows on "+node.Name, node.Labels[core.LabelOSStable] == "windows", want.OS == constructs.Windows)
	facts, known := instances.Lookup(node.Labels[core.LabelInstanceTypeStable])
	ours := want.MaxPods == 0 && want.UserData == "" && want.LaunchTemplate == nil && !r.Platform.Addons.VpcCni.PrefixDelegation
	if r.Platform.Network.PodCidr != "" && known && ours {
		pods, addresses := int(node.Status.Capacity.Pods().Value()), facts.MaxPods-(facts.AddressesPerInterface-1)
		r.expect(pods <= addresses, "%s admits %d pods, and without its first interface can address %d", node.Name, pods, addresses)
	}
}

func (r *reader) fargateProfile(ctx context.Context, name string) error {
	want := r.Platform.FargateProfiles[name].WithDefaults(r.Platform.Resolve().Vpc)
	names, err := output[map[string]string](r, "fargate_profile_names")
	if err != nil {
		return err
	}
	in := &eks.DescribeFargateProfileInput{ClusterName: &r.Platform.Name, FargateProfileName: new(names[name])}
	out, err := r.AWS.EKS.DescribeFargateProfile(ctx, in)
	if err != nil {
		return err
	}
	profile := out.FargateProfile
	for _, selector := range want.Selectors {
		r.expect(slices.ContainsFunc(profile.Selectors, func(got ekstypes.FargateProfileSelector) bool {
			return aws.ToString(got.Namespace) == selector.Namespace && maps.Equal(got.Labels, selector.Labels)
		}), "it has no selector for %s with the labels %v", selector.Namespace, selector.Labels)
	}
	same(r, "the number of subnets", len(profile.Subnets), len(want.Zones))
	includes(r, "the tags", profile.Tags, overlaid(r.Platform.Tags, want.Tags))
	if platform.ComputeOf[platform.Fargate](r.Platform.Resolve()).Logs {
		_, err = r.Kubernetes.CoreV1().ConfigMaps(constructs.FargateLogsNamespace).Get(ctx, "aws-logging", metav1.GetOptions{})
	}
	return errors.Join(err, r.hasPolicies(ctx, path.Base(aws.ToString(profile.PodExecutionRoleArn)), want.Policies...))
}

// runningPods lists those in kube-system with a value of the label k8s-app.
func (r *reader) runningPods(ctx context.Context, app string) ([]core.Pod, error) {
	pods, err := r.Kubernetes.CoreV1().Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{LabelSelector: "k8s-app=" + app})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(pods.Items, func(pod core.Pod) bool { return pod.DeletionTimestamp != nil || pod.Spec.NodeName == "" }), nil
}

func (r *reader) corednsOnFargate(ctx context.Context) error {
	pods, err := r.runningPods(ctx, "kube-dns")
	r.expect(len(pods) > 0, "coredns has no pod")
	for _, pod := range pods {
		node, err := r.Kubernetes.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		same(r, "the compute type of "+pod.Name, node.Labels["eks.amazonaws.com/compute-type"], "fargate")
		r.hasKubelet(*node)
	}
	return err
}

// terminationHandler expects a pod on each self-managed Spot node, and none where EKS handles interruptions.
func (r *reader) terminationHandler(ctx context.Context) error {
	if err := r.release(ctx, metav1.NamespaceSystem, "spot-interruption-handler", false); err != nil {
		return err
	}
	if len(r.Platform.Addons.NodeTerminationHandler.Values) > 0 { // which may put its pods elsewhere
		return nil
	}
	groups, groupsErr := outputOf[map[string]string](r, stackgraph.Nodes, "auto_scaling_group_names")
	pods, podsErr := r.runningPods(ctx, "aws-node-termination-handler")
	nodes, nodesErr := r.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err := errors.Join(groupsErr, podsErr, nodesErr); err != nil {
		return err
	}
	for _, node := range nodes.Items {
		handled := slices.ContainsFunc(pods, func(pod core.Pod) bool { return pod.Spec.NodeName == node.Name })
		for name, group := range r.Platform.NodeGroups {
			if own := groups[name]; own != "" && node.Annotations[simulator.GroupAnnotation] == own && group.SelfManaged && group.Spot {
				r.expect(handled, "the Spot node %s has no handler", node.Name)
			}
		}
		r.expect(!handled || node.Labels["eks.amazonaws.com/nodegroup"] == "", "the managed node %s has a handler", node.Name)
	}
	return nil
}
