package readback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/platform"
)

func hyperPodParts(p *config.Platform) []part {
	if p.HyperPod == nil {
		return nil
	}
	all := []part{{stackgraph.HyperPod, "HyperPod", (*reader).hyperPod}}
	if len(p.HyperPod.Teams) > 0 {
		all = append(all, part{stackgraph.Addons, "the teams' quotas", (*reader).teams})
	}
	for _, a := range p.Resolve().AddOns {
		if a.Path[0] == "hyperpod" && a.Role != nil {
			all = append(all, part{stackgraph.Addons, "HyperPod's " + a.Name(), func(r *reader, ctx context.Context) error { return r.hyperPodAddon(ctx, a) }})
		}
	}
	if p.HyperPod.Sample {
		all = append(all, part{stackgraph.Volumes, "the training job's pods", (*reader).trainingSample})
	}
	return all
}

func (r *reader) hyperPodAddon(ctx context.Context, a platform.AddOn) error {
	installed, addonErr := r.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &r.Platform.Name, AddonName: &a.EksName})
	bound, boundErr := r.AWS.EKS.ListPodIdentityAssociations(ctx, &eks.ListPodIdentityAssociationsInput{
		ClusterName: &r.Platform.Name, Namespace: &a.Role.Namespace, ServiceAccount: &a.Role.ServiceAccount,
	})
	if err := errors.Join(addonErr, boundErr); err != nil {
		return err
	}
	same(r, "the add-on's status", string(installed.Addon.Status), "ACTIVE")
	same(r, "the number of its roles", len(bound.Associations), 1)
	return nil
}

func (r *reader) teams(ctx context.Context) error {
	want := r.Platform.HyperPod.WithDefaults(r.Platform.Name, r.Platform.Resolve().Vpc)
	out, err := r.AWS.CloudFormation.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: new("hyperpod-teams-" + want.Name)})
	if err != nil {
		return err
	}
	governance, _ := sagemaker.ParseGovernance(aws.ToString(out.TemplateBody))
	same(r, "the number of quotas", len(governance.Quotas), len(want.Teams))
	for _, quota := range governance.Quotas {
		team, machines := quota.ComputeQuotaTarget.TeamName, map[string]int{}
		for _, resource := range quota.ComputeQuotaConfig.ComputeQuotaResources {
			machines[resource.InstanceType] = resource.Count
		}
		r.expect(maps.Equal(machines, want.Teams[team].Quota), "the quota of %s is %v", team, machines)
		if _, err := r.Kubernetes.CoreV1().Namespaces().Get(ctx, constructs.TeamNamespace(team), metav1.GetOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// trainingSample waits for the scheduler, since the deploy does not.
func (r *reader) trainingSample(ctx context.Context) error {
	if r.livedIn() { // where its pods may be long gone
		return nil
	}
	resolved := r.Platform.Resolve()
	namespace, _, _ := strings.Cut(resolved.FirstClaim(), "/")
	group := r.Platform.HyperPod.SampleGroup()
	wanted := min(*platform.ComputeOf[platform.HyperPod](resolved).Groups[group].Count, 2)
	var placed []core.Pod
	err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		pods, err := r.Kubernetes.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=" + constructs.TrainingSampleName})
		if err != nil {
			return false, err
		}
		placed = slices.DeleteFunc(pods.Items, func(pod core.Pod) bool { return pod.Spec.NodeName == "" })
		return len(placed) >= wanted, nil
	})
	if err != nil {
		return fmt.Errorf("the scheduler placed %d of its %d pods: %w", len(placed), wanted, err)
	}
	for _, pod := range placed {
		node, err := r.Kubernetes.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		same(r, "the group of a pod's node", node.Labels[simulator.InstanceGroupLabel], group)
		for _, device := range []core.ResourceName{"nvidia.com/gpu", "vpc.amazonaws.com/efa"} {
			asked, has := pod.Spec.Containers[0].Resources.Limits[device], node.Status.Allocatable[device]
			r.expect(!has.IsZero() && asked.Equal(has), "a pod asks for %s of %s, and its node has %s", &asked, device, &has)
		}
	}
	return nil
}

func (r *reader) hyperPod(ctx context.Context) error {
	want := r.Platform.HyperPod.WithDefaults(r.Platform.Name, r.Platform.Resolve().Vpc)
	clusters, err := simulator.HyperPodClusters(ctx, r.AWS, r.Platform.Name)
	if err != nil {
		return err
	}
	cluster, err := only(clusters, "the HyperPod cluster")
	if err != nil {
		return err
	}
	same(r, "the name", cluster.ClusterName, want.Name)
	same(r, "the number of instance groups", len(cluster.InstanceGroups), len(want.InstanceGroups))
	errs := []error{r.release(ctx, metav1.NamespaceSystem, hyperpod.Release, false)}
	for _, group := range cluster.InstanceGroups {
		name := group.InstanceGroupName
		wanted, asked := want.InstanceGroups[name]
		nodes, err := r.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: simulator.InstanceGroupLabel + "=" + name})
		if err != nil || !asked {
			return errors.Join(errors.New("group "+name+" cannot be compared"), err)
		}
		same(r, "the type of "+name, group.InstanceType, wanted.InstanceType)
		same(r, name+" being Spot", group.CapacityRequirements.Spot != nil, wanted.Spot)
		same(r, "the number of Nodes in "+name, len(nodes.Items), *wanted.Count)
		_, scriptErr := r.AWS.S3.HeadObject(ctx, &s3.HeadObjectInput{
			Bucket: new(strings.TrimPrefix(group.LifeCycleConfig.SourceS3URI, "s3://")), Key: &group.LifeCycleConfig.OnCreate,
		})
		errs = append(errs, scriptErr,
			r.placement(ctx, cmp.Or(group.OverrideVpcConfig, &cluster.VpcConfig).Subnets, "private", []string{wanted.Zone}),
			r.hasPolicies(ctx, path.Base(group.ExecutionRole), append([]string{"AmazonSageMakerClusterInstanceRolePolicy"}, want.Policies...)...))
	}
	return errors.Join(errs...)
}
