//go:build rehearsal

package rehearsal_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/test/mistakes"
)

const (
	managedGroup = "nodes/aws_eks_node_group.*general*"
	ownGroup     = "nodes/aws_autoscaling_group.*own*"
)

var skipMatching = &astypes.RefreshPreferences{SkipMatching: new(true)}

// group finds the Auto Scaling group behind one of the configuration's, and the names of its Nodes.
func (s *strict) group(t *testing.T, name string) (group astypes.AutoScalingGroup, nodes []string) {
	for _, one := range answered(s.AutoScaling.DescribeAutoScalingGroups(t.Context(), nil)).AutoScalingGroups {
		if strings.Contains(*one.AutoScalingGroupName, name) {
			group = one
		}
	}
	for _, node := range answered(s.Stage.Kubernetes.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})).Items {
		if node.Annotations[simulator.GroupAnnotation] == *group.AutoScalingGroupName {
			nodes = append(nodes, node.Name)
		}
	}
	return group, nodes
}

// replaces checks how many of a group's Nodes a step exchanges for new ones.
func (s *strict) replaces(t *testing.T, name string, count int, step func()) {
	t.Helper()
	_, before := s.group(t, name)
	step()
	_, after := s.group(t, name)
	if fresh := slices.DeleteFunc(slices.Clone(after), func(node string) bool { return slices.Contains(before, node) }); len(fresh) != count || len(after) != len(before) {
		t.Errorf("the Nodes of %s were %v and are %v; want %d replaced", name, before, after, count)
	}
}

func (s *strict) change(name string, edit func(*config.NodeGroup)) {
	group := s.platform.NodeGroups[name]
	edit(&group)
	s.platform.NodeGroups[name] = group
}

// newTemplate gives a group a new version of its launch template.
func (s *strict) newTemplate(name string) {
	s.change(name, func(g *config.NodeGroup) { g.DiskGiB = max(g.DiskGiB, 200) + 1 })
}

func (s *strict) instanceRefresh(t *testing.T) {
	group, _ := s.group(t, "own")
	last := func() astypes.InstanceRefresh {
		return answered(s.AutoScaling.DescribeInstanceRefreshes(t.Context(), &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: group.AutoScalingGroupName})).InstanceRefreshes[0]
	}
	s.replaces(t, "own", 0, func() {
		answered(s.AutoScaling.StartInstanceRefresh(t.Context(), &autoscaling.StartInstanceRefreshInput{
			AutoScalingGroupName: group.AutoScalingGroupName, Preferences: skipMatching,
		}))
	})
	s.replaces(t, "own", 0, func() {
		failsWith(t, s.deploy(t, "nodes", func(o *mistakes.Output) { o.Set("nodes/aws_launch_template.*own*", "user_data", `""`) }), "InstanceRefreshFailed", "user data")
	})
	contains(t, string(last().Status), "Failed")
	s.replaces(t, "own", 2, func() { must(t, s.deploy(t, "nodes", nil)) })
	contains(t, string(last().Status), "Successful")
}

// Both groups fill their reservations.
func (s *strict) fullReservations(t *testing.T) {
	launchFirst := func(o *mistakes.Output) {
		o.Set(ownGroup, "instance_refresh.preferences.min_healthy_percentage", "100")
		o.Set(ownGroup, "instance_refresh.preferences.max_healthy_percentage", "150")
		o.Set(managedGroup, "update_config.update_strategy", `"DEFAULT"`)
	}
	must(t, s.deploy(t, "nodes", launchFirst)) // by itself, since the provider replaces first and changes settings second
	s.newTemplate("own")
	s.newTemplate("general")
	failsWith(t, s.deploy(t, "nodes", launchFirst), "cr-0000000000000000a is full", "cr-0000000000000000b is full")
	must(t, s.deploy(t, "nodes", nil))
	s.newTemplate("own")
	s.newTemplate("general")
	s.replaces(t, "general", 1, func() { s.replaces(t, "own", 2, func() { must(t, s.deploy(t, "nodes", nil)) }) })
}

func (s *strict) managedImages(t *testing.T) {
	s.Stage.Gateway.PublishImages()
	s.newTemplate("general")
	s.replaces(t, "general", 1, func() { must(t, s.deploy(t, "nodes", nil)) })

	// A release that does not follow the template is not sent, so EKS takes its newest and cannot go back.
	held := func(o *mistakes.Output) {
		o.Set("nodes/terraform_data.*general*image*", "lifecycle.replace_triggered_by", "null")
	}
	s.Stage.Gateway.PublishImages()
	s.newTemplate("general")
	must(t, s.deploy(t, "nodes", held))
	failsWith(t, s.deploy(t, "nodes", held), "cannot roll back a node group")

	s.change("general", func(g *config.NodeGroup) { g.ImageID, g.CapacityReservationID = "ami-0123456789abcdef0", "" })
	failsWith(t, s.deploy(t, "nodes", func(o *mistakes.Output) { o.Set(managedGroup, "ami_type", "null") }), "cannot specify an image id within the launch template")
	s.replaces(t, "general", 1, func() { must(t, s.deploy(t, "nodes", nil)) })
}
