package gateway

import (
	"context"
	"crypto/rand"
	"slices"
)

type instanceRefresh struct {
	ID     string `xml:"InstanceRefreshId"`
	Group  string `xml:"AutoScalingGroupName"`
	Status string `xml:"Status"`
}

// instanceRefreshPatches records refreshes, which moto lacks. Each succeeds at once and replaces no instance.
func instanceRefreshPatches() patches {
	byGroup := map[string][]instanceRefresh{} // newest first
	return patches{
		{"autoscaling", "StartInstanceRefresh"}: func(_ context.Context, c *call) (*reply, error) {
			refresh := instanceRefresh{ID: rand.Text(), Group: c.form.Get("AutoScalingGroupName"), Status: "Successful"}
			byGroup[refresh.Group] = slices.Insert(byGroup[refresh.Group], 0, refresh)
			return succeed(c, refresh)
		},
		{"autoscaling", "DescribeInstanceRefreshes"}: func(_ context.Context, c *call) (*reply, error) {
			return succeed(c, struct {
				Refreshes []instanceRefresh `xml:"InstanceRefreshes>member"`
			}{byGroup[c.form.Get("AutoScalingGroupName")]})
		},
		{"autoscaling", "CancelInstanceRefresh"}: func(_ context.Context, c *call) (*reply, error) {
			return c.refuse("ActiveInstanceRefreshNotFound", "No in progress or pending Instance Refresh found"), nil
		},
	}
}
