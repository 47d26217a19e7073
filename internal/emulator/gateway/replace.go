package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// LifecycleHooks plays the instances that a group waits for as they come and go. It passes over any other.
type LifecycleHooks interface {
	// Launching returns when an instance has completed its launch hook, and Terminating when it has completed the other.
	Launching(ctx context.Context, instance string) error
	Terminating(ctx context.Context, instance string) error
}

// AttachHooks has a replacement wait for them.
func (g *Gateway) AttachHooks(hooks LifecycleHooks) { g.hooks.Store(&hooks) }

var errNoGroup = errors.New("AutoScalingGroup name not found")

func (g *Gateway) describeGroup(ctx context.Context, name string) (types.AutoScalingGroup, error) {
	out, err := g.self.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	if err != nil {
		return types.AutoScalingGroup{}, err
	}
	if len(out.AutoScalingGroups) == 0 {
		return types.AutoScalingGroup{}, fmt.Errorf("%w - %s", errNoGroup, name)
	}
	return out.AutoScalingGroups[0], nil
}

func instanceIDs(group types.AutoScalingGroup) (ids []string) {
	for _, instance := range group.Instances {
		ids = append(ids, aws.ToString(instance.InstanceId))
	}
	return ids
}

// replace exchanges instances of a group one by one, and stops at the first whose successor does not come into service.
func (g *Gateway) replace(ctx context.Context, group string, old []string, launchFirst bool) error {
	for _, id := range old {
		steps := []func() error{func() error { return g.addInstance(ctx, group) }, func() error { return g.removeInstance(ctx, id) }}
		if !launchFirst {
			slices.Reverse(steps)
		}
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Gateway) addInstance(ctx context.Context, name string) error {
	before, err := g.describeGroup(ctx, name)
	if plane := g.plane.Load(); plane != nil && err == nil {
		err = (*plane).CheckReservation(ctx, name)
	}
	if err != nil {
		return err
	}
	more := &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &name, DesiredCapacity: new(aws.ToInt32(before.DesiredCapacity) + 1)}
	if _, err := g.self.AutoScaling.SetDesiredCapacity(ctx, more); err != nil {
		return err
	}
	after, err := g.describeGroup(ctx, name)
	for _, id := range instanceIDs(after) {
		if hooks := g.hooks.Load(); hooks != nil && !slices.Contains(instanceIDs(before), id) {
			if err := (*hooks).Launching(ctx, id); err != nil {
				return errors.Join(err, g.terminate(ctx, id))
			}
		}
	}
	return err
}

func (g *Gateway) removeInstance(ctx context.Context, id string) error {
	if hooks := g.hooks.Load(); hooks != nil {
		if err := (*hooks).Terminating(ctx, id); err != nil {
			return err
		}
	}
	return g.terminate(ctx, id)
}

func (g *Gateway) terminate(ctx context.Context, id string) error {
	_, err := g.self.AutoScaling.TerminateInstanceInAutoScalingGroup(ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
		InstanceId: &id, ShouldDecrementDesiredCapacity: new(true),
	})
	return err
}
