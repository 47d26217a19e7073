package simulator

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/aws/aws-sdk-go-v2/aws"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GroupAnnotation holds, on the Node of an instance, the name of its Auto Scaling group.
const GroupAnnotation = "rehearsal.drydock.invalid/group"

// SyncNodes registers a Node for each instance of a group that has joined and of HyperPod, and removes the others.
func (s *Simulator) SyncNodes(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted, err := s.hyperPodNodes(ctx)
	if err != nil {
		return err
	}
	groups, err := s.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, nil)
	if err != nil {
		return err
	}
	for _, group := range groups.AutoScalingGroups {
		if m := s.machines[aws.ToString(group.AutoScalingGroupName)]; m != nil {
			for _, node := range m.nodes(group) {
				s.interfaces.Store(node.Name, m.interfaceIn(node.Labels[core.LabelTopologyZone]))
				wanted = append(wanted, node)
			}
		}
	}
	api := s.Kubernetes.CoreV1().Nodes()
	registered, err := api.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	absent := map[string]*core.Node{}
	for _, node := range wanted {
		absent[node.Name] = node
	}
	var errs []error
	for _, node := range registered.Items {
		switch want := absent[node.Name]; {
		case node.Annotations[onDemandAnnotation] != "":
		case want == nil:
			errs = append(errs, api.Delete(ctx, node.Name, metav1.DeleteOptions{}), s.evict(ctx, node.Name))
		case sameMachine(want, &node):
			delete(absent, node.Name)
		default:
			errs = append(errs, api.Delete(ctx, node.Name, metav1.DeleteOptions{}))
		}
	}
	for _, node := range absent {
		_, err := api.Create(ctx, node, metav1.CreateOptions{})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func sameMachine(want, got *core.Node) bool {
	same := equality.Semantic.DeepEqual
	return same(want.Labels, got.Labels) && same(want.Spec.Taints, got.Spec.Taints) &&
		same(want.Status.Capacity, got.Status.Capacity) && want.Status.NodeInfo == got.Status.NodeInfo
}

func (m *machine) nodes(group astypes.AutoScalingGroup) (nodes []*core.Node) {
	name := aws.ToString(group.AutoScalingGroupName)
	add := func(id, zone string) *core.Node {
		node := m.node(id, m.instanceType)
		node.Labels[core.LabelTopologyZone], node.Spec.ProviderID = zone, "aws:///"+zone+"/"+id
		nodes = append(nodes, node)
		return node
	}
	for _, instance := range group.Instances {
		add(aws.ToString(instance.InstanceId), aws.ToString(instance.AvailabilityZone)).Annotations[GroupAnnotation] = name
	}
	zones := group.AvailabilityZones
	for i := 0; i < min(m.spares, int(aws.ToInt32(group.MaxSize))-len(group.Instances)) && len(zones) > 0; i++ {
		add(fmt.Sprintf("autoscaled-%08x-%d", crc32.ChecksumIEEE([]byte(name)), i), zones[i%len(zones)])
	}
	return nodes
}

// scaleUp plays the Cluster Autoscaler, if that is installed, for a pod with nowhere to run. Each group that
// it has discovered grows to its maximum, by Nodes with no instances. It reports whether any has grown.
func (s *Simulator) scaleUp(ctx context.Context) (grown bool, err error) {
	const mostSpares = 50
	if installed, err := s.hasRelease(ctx, "cluster-autoscaler"); !installed {
		return false, err
	}
	groups, err := s.AWS.AutoScaling.DescribeAutoScalingGroups(ctx, nil)
	if err != nil {
		return false, err
	}
	s.mu.Lock()
	for _, group := range groups.AutoScalingGroups {
		m := s.machines[aws.ToString(group.AutoScalingGroupName)]
		if m != nil && m.spares == 0 && tag(group, "k8s.io/cluster-autoscaler/"+s.Cluster) != "" {
			m.spares, grown = mostSpares, true
		}
	}
	s.mu.Unlock()
	if grown {
		err = s.SyncNodes(ctx)
	}
	return grown, err
}

func tag(group astypes.AutoScalingGroup, key string) string {
	for _, t := range group.Tags {
		if aws.ToString(t.Key) == key {
			return aws.ToString(t.Value)
		}
	}
	return ""
}
