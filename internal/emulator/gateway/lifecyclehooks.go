package gateway

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
)

// lifecycleActionPatches let an instance complete a hook that its group has. moto holds no instance back for one.
func lifecycleActionPatches(moto *autoscaling.Client) patches {
	return patches{{"autoscaling", "CompleteLifecycleAction"}: func(ctx context.Context, c *call) (*reply, error) {
		group, hook := c.form.Get("AutoScalingGroupName"), c.form.Get("LifecycleHookName")
		out, err := moto.DescribeLifecycleHooks(ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: &group, LifecycleHookNames: []string{hook}})
		if err != nil {
			return nil, err
		}
		if len(out.LifecycleHooks) == 0 {
			return c.refuse("ValidationError", "The group "+group+" has no lifecycle hook "+hook), nil
		}
		return succeed(c, struct{}{})
	}}
}
