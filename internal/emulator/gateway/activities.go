package gateway

import (
	"context"
	"sync/atomic"
	"time"
)

// FailFirstLaunches has every Auto Scaling group report a launch that failed and was tried again,
// as one does whose instance profile is seconds old. The group comes up all the same.
func (g *Gateway) FailFirstLaunches() { g.launchesFail.Store(true) }

type scalingActivity struct {
	ActivityID                string `xml:"ActivityId"`
	StartTime                 time.Time
	StatusCode, StatusMessage string
	Progress                  int
}

func activityPatches(m moto, launchesFail *atomic.Bool) patches {
	return patches{{"autoscaling", "DescribeScalingActivities"}: func(ctx context.Context, c *call) (*reply, error) {
		if !launchesFail.Load() {
			return m.forward(ctx, c)
		}
		return succeed(c, struct {
			Activities []scalingActivity `xml:"Activities>member"`
		}{[]scalingActivity{{
			ActivityID: "first", StartTime: time.Now().UTC(), Progress: 100,
			StatusCode: "Failed", StatusMessage: "Authentication Failure. Launching EC2 instance failed.",
		}}})
	}}
}
