package simulator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/instances"
)

// GroupAnnotation holds, on each Node, the name of its Auto Scaling group.
const GroupAnnotation = "rehearsal.drydock.invalid/group"

// SyncNodes registers a Node for each instance in the cluster's Auto Scaling groups and in HyperPod, and removes the others.
func (s *Simulator) SyncNodes(ctx context.Context) error {
	s.nodesMu.Lock()
	defer s.nodesMu.Unlock()
	groups, err := s.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{})
	if err != nil {
		return err
	}
	registered, err := s.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	unclaimed := map[string]bool{}
	for _, node := range registered.Items {
		unclaimed[node.Name] = true
	}
	var errs []error
	for _, group := range groups.AutoScalingGroups {
		if tag(group, "kubernetes.io/cluster/"+s.Cluster) != "owned" {
			continue
		}
		for _, instance := range group.Instances {
			if !unclaimed[aws.ToString(instance.InstanceId)] {
				errs = append(errs, s.register(ctx, group, instance))
			}
			delete(unclaimed, aws.ToString(instance.InstanceId))
		}
	}
	hyperPodNodes, err := s.hyperPodNodes(ctx)
	if err != nil {
		return err
	}
	for _, node := range hyperPodNodes {
		if !unclaimed[node.Name] {
			_, err := s.Kubernetes.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
			errs = append(errs, err)
		}
		delete(unclaimed, node.Name)
	}
	for name := range unclaimed {
		errs = append(errs, s.Kubernetes.CoreV1().Nodes().Delete(ctx, name, metav1.DeleteOptions{}))
	}
	return errors.Join(errs...)
}

func tag(group astypes.AutoScalingGroup, key string) string {
	for _, t := range group.Tags {
		if aws.ToString(t.Key) == key {
			return aws.ToString(t.Value)
		}
	}
	return ""
}

func (s *Simulator) register(ctx context.Context, group astypes.AutoScalingGroup, instance astypes.Instance) error {
	name, groupName := aws.ToString(instance.InstanceId), aws.ToString(group.AutoScalingGroupName)
	launch, err := LaunchOf(ctx, s.AWS, s.Cluster, group)
	if err != nil {
		return fmt.Errorf("group %s cannot be read: %w", groupName, err)
	}
	kubelet, err := kubeletOf(launch)
	if err != nil {
		return fmt.Errorf("instance %s of group %s cannot join: %w", name, groupName, err)
	}
	node, zone := kubelet.node(name, launch.InstanceTypes[0]), aws.ToString(instance.AvailabilityZone)
	node.Labels[core.LabelTopologyZone], node.Spec.ProviderID = zone, "aws:///"+zone+"/"+name
	node.Annotations = map[string]string{GroupAnnotation: groupName}
	_, err = s.Kubernetes.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
	return err
}

// node returns the Node that the kubelet registers.
func (k kubelet) node(name, instanceType string) *core.Node {
	labels := map[string]string{
		core.LabelHostname:           name,
		core.LabelOSStable:           "linux",
		core.LabelArchStable:         architecture(strings.TrimPrefix(instanceType, "ml.")),
		core.LabelInstanceTypeStable: instanceType,
	}
	maps.Copy(labels, k.labels)
	// Every node is roomy, so that only labels and taints decide where a pod goes.
	room := core.ResourceList{
		core.ResourceCPU:              resource.MustParse("64"),
		core.ResourceMemory:           resource.MustParse("512Gi"),
		core.ResourceEphemeralStorage: resource.MustParse("1Ti"),
		core.ResourcePods:             resource.MustParse("110"),
	}
	return &core.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Spec:       core.NodeSpec{Taints: k.taints},
		Status: core.NodeStatus{
			Capacity:    room,
			Allocatable: room,
			Conditions:  []core.NodeCondition{{Type: core.NodeReady, Status: core.ConditionTrue, Reason: "Simulated"}},
		},
	}
}

func architecture(instanceType string) string {
	if facts, known := instances.Lookup(instanceType); known && facts.Architecture == "arm64" {
		return "arm64"
	}
	return "amd64"
}
