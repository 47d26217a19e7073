package gateway

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/google/uuid"
)

type instanceRefresh struct {
	ID                   string `xml:"InstanceRefreshId"`
	Group                string `xml:"AutoScalingGroupName"`
	Status, StatusReason string `xml:",omitempty"`
}

// refreshes holds the instance refreshes, which moto lacks. Each has ended by the time that its start is answered.
type refreshes struct {
	mu sync.Mutex
	// ended has the newest first.
	ended []instanceRefresh
	// launchedFrom holds the configuration of each instance that is older than an update of its group. moto tells only the group's.
	launchedFrom sync.Map
}

func (r *refreshes) patches() patches {
	return patches{
		{"autoscaling", "DescribeInstanceRefreshes"}: func(_ context.Context, c *call) (*reply, error) {
			r.mu.Lock()
			defer r.mu.Unlock()
			ids := c.list("InstanceRefreshIds.member")
			return succeed(c, struct {
				Refreshes []instanceRefresh `xml:"InstanceRefreshes>member"`
			}{slices.DeleteFunc(slices.Clone(r.ended), func(one instanceRefresh) bool {
				return one.Group != c.form.Get("AutoScalingGroupName") || len(ids) > 0 && !slices.Contains(ids, one.ID)
			})})
		},
		{"autoscaling", "CancelInstanceRefresh"}: func(_ context.Context, c *call) (*reply, error) {
			return c.refuse("ActiveInstanceRefreshNotFound", "No in progress or pending Instance Refresh found"), nil
		},
	}
}

// configuration is what skip matching compares.
type configuration struct {
	template, version string
	instanceTypes     []string
}

func configurationOf(group types.AutoScalingGroup) (c configuration) {
	template := group.LaunchTemplate
	if policy := group.MixedInstancesPolicy; policy != nil && policy.LaunchTemplate != nil {
		template = policy.LaunchTemplate.LaunchTemplateSpecification
		for _, override := range policy.LaunchTemplate.Overrides {
			c.instanceTypes = append(c.instanceTypes, aws.ToString(override.InstanceType))
		}
	}
	if template != nil {
		c.template, c.version = aws.ToString(template.LaunchTemplateId), aws.ToString(template.Version)
	}
	return c
}

// matches takes an instance to be of the first type of its time, and $Latest and $Default to have moved on.
func (c configuration) matches(wanted configuration) bool {
	_, err := strconv.Atoi(c.version)
	sameType := len(c.instanceTypes)+len(wanted.instanceTypes) == 0 || len(c.instanceTypes) > 0 && slices.Contains(wanted.instanceTypes, c.instanceTypes[0])
	return err == nil && c.template == wanted.template && c.version == wanted.version && sameType
}

// noteLaunches is called before a group is updated.
func (g *Gateway) noteLaunches(ctx context.Context, name string) {
	group, _ := g.describeGroup(ctx, name) // the update itself is refused
	for _, id := range instanceIDs(group) {
		g.refreshes.launchedFrom.LoadOrStore(id, configurationOf(group))
	}
}

// startRefresh refuses a refresh that fails. AWS would accept it, and the provider would never look again.
func (g *Gateway) startRefresh(ctx context.Context, c *call) *reply {
	refresh := instanceRefresh{ID: uuid.NewString(), Group: c.form.Get("AutoScalingGroupName"), Status: "Successful"}
	if _, err := g.describeGroup(ctx, refresh.Group); errors.Is(err, errNoGroup) {
		return c.refuse("ValidationError", err.Error())
	}
	if refused := g.takeDesiredConfiguration(ctx, c); refused != nil {
		return refused
	}
	failure := g.refresh(ctx, refresh.Group, c.form)
	if failure != nil {
		refresh.Status, refresh.StatusReason = "Failed", failure.Error()
	}
	g.refreshes.mu.Lock()
	defer g.refreshes.mu.Unlock()
	g.refreshes.ended = slices.Insert(g.refreshes.ended, 0, refresh)
	if failure != nil {
		return c.refuse("InstanceRefreshFailed", "The new instances would not come into service: "+failure.Error())
	}
	answer, err := succeed(c, refresh)
	if err != nil {
		return c.cannotAnswer(err)
	}
	return answer
}

// takeDesiredConfiguration updates the group, if the refresh brings a configuration. It returns a refusal, or nil.
func (g *Gateway) takeDesiredConfiguration(ctx context.Context, c *call) *reply {
	const prefix = "DesiredConfiguration."
	desired, update := c.parameters(prefix), *c
	if len(desired) == 0 {
		return nil
	}
	update.action = "UpdateAutoScalingGroup"
	update.form = url.Values{"Action": {update.action}, "Version": c.form["Version"], "AutoScalingGroupName": c.form["AutoScalingGroupName"]}
	for name, values := range desired {
		update.form[strings.TrimPrefix(name, prefix)] = values
	}
	g.noteLaunches(ctx, c.form.Get("AutoScalingGroupName"))
	if answer := g.patched(ctx, &update); !answer.ok() {
		return answer
	}
	return nil
}

func (g *Gateway) refresh(ctx context.Context, name string, form url.Values) error {
	group, err := g.describeGroup(ctx, name)
	if plane := g.plane.Load(); plane != nil && err == nil {
		err = (*plane).Launch(ctx, name)
	}
	if err != nil {
		return err
	}
	old := slices.DeleteFunc(instanceIDs(group), func(id string) bool {
		own, _ := g.refreshes.launchedFrom.LoadOrStore(id, configurationOf(group))
		return form.Get("Preferences.SkipMatching") == "true" && own.(configuration).matches(configurationOf(group))
	})
	// With any lower minimum, or with no maximum, Auto Scaling does not need a spare instance.
	launchFirst := form.Get("Preferences.MinHealthyPercentage") == "100" && form.Has("Preferences.MaxHealthyPercentage")
	return g.replace(ctx, name, old, launchFirst)
}
