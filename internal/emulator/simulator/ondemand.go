package simulator

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// onDemandAnnotation marks a Node that was started for one pod, and has no instance.
const onDemandAnnotation = "rehearsal.drydock.invalid/on-demand"

// syncOnDemand plays Fargate, Auto Mode and Karpenter for the pods that have nowhere to run.
func (s *Simulator) syncOnDemand(ctx context.Context) error {
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName="})
	if err != nil {
		return err
	}
	waiting := slices.DeleteFunc(pods.Items, func(pod core.Pod) bool {
		owner := metav1.GetControllerOf(&pod)
		return unschedulable(pod) == "" && pod.Spec.SchedulerName != fargateScheduler || owner != nil && owner.Kind == "DaemonSet"
	})
	if len(waiting) == 0 {
		return nil
	}
	cluster, err := s.cluster(ctx)
	if _, deleted := errors.AsType[*ekstypes.ResourceNotFoundException](err); deleted {
		return nil
	} else if err != nil {
		return err
	}
	profiles, profilesErr := s.fargateProfiles(ctx)
	pools, poolsErr := s.nodePools(ctx, cluster)
	errs := []error{profilesErr, poolsErr}
	for _, pod := range waiting {
		if i := slices.IndexFunc(profiles, func(profile *ekstypes.FargateProfile) bool { return selects(profile, pod) }); i >= 0 {
			errs = append(errs, s.runOnFargate(ctx, cluster, profiles[i], pod))
		} else {
			errs = append(errs, s.launchFor(ctx, cluster, pools, pod))
		}
	}
	return errors.Join(errs...)
}

func (s *Simulator) addNodeFor(ctx context.Context, node *core.Node, host reach.Host) error {
	node.Annotations[onDemandAnnotation] = "true"
	s.interfaces.Store(node.Name, host)
	if _, err := s.Kubernetes.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

// nodePool is the part of Karpenter's kind that decides which pods it takes.
type nodePool struct {
	Metadata struct{ Name string }
	Spec     struct {
		Template struct {
			Metadata struct{ Labels map[string]string }
			Spec     struct {
				Taints       []core.Taint
				Requirements []core.NodeSelectorRequirement
				NodeClassRef classRef
			}
		}
	}
}

// nodePools lists the cluster's objects, and Auto Mode's built-in ones.
func (s *Simulator) nodePools(ctx context.Context, cluster *ekstypes.Cluster) ([]nodePool, error) {
	var list struct{ Items []nodePool }
	text, err := s.Kubernetes.Discovery().RESTClient().Get().AbsPath("/apis/karpenter.sh/v1/nodepools").SetHeader("Accept", "application/json").DoRaw(ctx)
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err := errors.Join(err, json.Unmarshal(text, &list)); err != nil || !autoMode(cluster) {
		return list.Items, err
	}
	for _, name := range cluster.ComputeConfig.NodePools {
		var pool nodePool
		if pool.Metadata.Name = name; name == "system" {
			pool.Spec.Template.Spec.Taints = []core.Taint{{Key: "CriticalAddonsOnly", Effect: core.TaintEffectNoSchedule}}
		}
		list.Items = append(list.Items, pool)
	}
	return list.Items, nil
}

const poolLabel = "karpenter.sh/nodepool"

func (p nodePool) takes(pod core.Pod) bool {
	if name, chosen := pod.Spec.NodeSelector[poolLabel]; chosen && name != p.Metadata.Name {
		return false
	}
	if shunsPools(pod) {
		return false
	}
	return !slices.ContainsFunc(p.Spec.Template.Spec.Taints, func(taint core.Taint) bool {
		return taint.Effect != core.TaintEffectPreferNoSchedule && !slices.ContainsFunc(pod.Spec.Tolerations, func(t core.Toleration) bool { return tolerates(t, taint) })
	})
}

func tolerates(t core.Toleration, taint core.Taint) bool {
	return (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) && (t.Operator == core.TolerationOpExists || t.Value == taint.Value)
}

// growPool adds a Node that has whatever labels and devices the pod asks for.
func (s *Simulator) growPool(ctx context.Context, cluster *ekstypes.Cluster, pool nodePool, pod core.Pod) error {
	name, template := "pool-"+string(pod.UID), pool.Spec.Template
	if _, added := s.interfaces.Load(name); added {
		return nil
	}
	s.Gateway.Unjudged.Add(unjudged.Node, "whether the node pool %s has a node that suits its pods, and would join", pool.Metadata.Name)
	k := kubelet{version: aws.ToString(cluster.Version), labels: wantedLabels(pod), taints: template.Spec.Taints}
	maps.Copy(k.labels, template.Metadata.Labels)
	k.labels[poolLabel] = pool.Metadata.Name
	if template.Spec.NodeClassRef.Group != karpenterGroup {
		k.labels[computeTypeLabel] = "auto"
	}
	node := k.node(name, "any")
	for _, container := range pod.Spec.Containers {
		for device, count := range container.Resources.Limits {
			if _, has := node.Status.Capacity[device]; !has {
				node.Status.Capacity[device], node.Status.Allocatable[device] = count, count
			}
		}
	}
	return s.addNodeFor(ctx, node, inClusterGroup(cluster, cluster.ResourcesVpcConfig.SubnetIds)[0])
}

// wantedLabels meets the pod's node selector and the first term of its required affinity.
func wantedLabels(pod core.Pod) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, pod.Spec.NodeSelector)
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return labels
	}
	for _, wanted := range affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchExpressions { // the API server demands a term
		if wanted.Operator == core.NodeSelectorOpIn || wanted.Operator == core.NodeSelectorOpExists {
			labels[wanted.Key] = append(wanted.Values, "")[0]
		}
	}
	return labels
}
