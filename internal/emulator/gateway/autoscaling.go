package gateway

import (
	"context"
	"maps"
	"net/url"

	"github.com/beevik/etree"
)

// autoScalingGroups keeps what moto forgets about a group.
type autoScalingGroups struct {
	moto moto
	// mixedPolicies holds each group's MixedInstancesPolicy parameters, which moto drops at any update that leaves them out.
	mixedPolicies map[string]url.Values
	// settings holds each group's values of unstoredSettings.
	settings map[string]map[string]string
}

// unstoredSettings are accepted by moto and not given back, or not updated.
var unstoredSettings = []string{"CapacityRebalance", "DefaultInstanceWarmup", "MaxInstanceLifetime"}

func autoScalingPatches(m moto) patches {
	groups := autoScalingGroups{moto: m, mixedPolicies: map[string]url.Values{}, settings: map[string]map[string]string{}}
	return patches{
		{"autoscaling", "CreateAutoScalingGroup"}:    groups.save,
		{"autoscaling", "UpdateAutoScalingGroup"}:    groups.save,
		{"autoscaling", "DescribeAutoScalingGroups"}: m.edited(groups.mendDescriptions),
	}
}

func (g autoScalingGroups) save(ctx context.Context, c *call) (*reply, error) {
	const mixed = "MixedInstancesPolicy."
	name, creating := c.form.Get("AutoScalingGroupName"), c.action == "CreateAutoScalingGroup"
	if !creating && len(c.parameters(mixed)) == 0 && len(c.parameters("LaunchTemplate.")) == 0 {
		maps.Copy(c.form, g.mixedPolicies[name])
	}
	answer, err := g.moto.forward(ctx, c)
	if err != nil || !answer.ok() {
		return answer, err
	}
	g.mixedPolicies[name] = c.parameters(mixed)
	if creating || g.settings[name] == nil {
		g.settings[name] = map[string]string{}
	}
	for _, setting := range unstoredSettings {
		if c.form.Has(setting) {
			g.settings[name][setting] = c.form.Get(setting)
		}
	}
	return answer, nil
}

func (g autoScalingGroups) mendDescriptions(root *etree.Element) {
	for _, group := range root.FindElements("//AutoScalingGroups/member") {
		// AWS gives a template or a mixed policy; moto gives both.
		if template := group.SelectElement("LaunchTemplate"); template != nil && group.SelectElement("MixedInstancesPolicy") != nil {
			group.RemoveChild(template)
		}
		if group.SelectElement("CapacityReservationSpecification") == nil { // AWS gives its default
			setText(group.CreateElement("CapacityReservationSpecification"), "CapacityReservationPreference", "default")
		}
		for setting, value := range g.settings[textAt(group, "AutoScalingGroupName")] {
			setText(group, setting, value)
		}
	}
}
