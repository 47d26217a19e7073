package constructs

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/autoscalinggroup"
	"github.com/drydock/drydock/internal/providers/aws/autoscalinggrouptag"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// tagsOver returns the group's own tags, laid over those that everything has.
func (o NodeGroupOptions) tagsOver(shared map[string]string) map[string]string {
	tags := map[string]string{}
	maps.Copy(tags, shared)
	maps.Copy(tags, o.GroupTags)
	return tags
}

func (o NodeGroupOptions) checkTags(faults *fault.List) {
	check.Tags(faults, fault.At("tags"), o.GroupTags)
	for key := range o.GroupTags {
		if tftext.IsToken(key) {
			faults.Add(fault.At("tags"), "", "has a token for a key, which cannot name a resource", "give the keys as text")
		}
	}
}

// ValidateTags reports what AWS refuses once the group's tags join those that everything has.
func (o NodeGroupOptions) ValidateTags(shared map[string]string) (faults fault.List) {
	const mostTags, ownTags = 50, 10 // of which EKS and Auto Scaling give an instance most
	if count := len(o.tagsOver(shared)); len(o.GroupTags) > 0 && count > mostTags-ownTags {
		faults.Add(fault.At("tags"), "", fmt.Sprintf("come to %d with the shared tags", count),
			fmt.Sprintf("keep to %d, since AWS allows %d with those that Drydock and EKS add", mostTags-ownTags, mostTags))
	}
	return faults
}

func (g nodeBuilder) discoveryTags() map[string]string {
	return map[string]string{autoscalerTag + "enabled": "true", autoscalerTag + g.Cluster.Name: "owned"}
}

// groupTags are those of a self-managed group.
func (g nodeBuilder) groupTags() []*autoscalinggroup.AutoscalingGroupTag {
	tags := map[string]string{"Name": g.fullName(), clusterTag(g.Cluster.Name): "owned"}
	maps.Copy(tags, g.tagsOver(g.Tags))
	list := scalingGroupTags(tags, true)
	if g.Autoscaled {
		for _, forAutoscaler := range []map[string]string{g.discoveryTags(), g.scaleFromZeroTags()} {
			for key := range g.GroupTags {
				delete(forAutoscaler, key)
			}
			list = append(list, scalingGroupTags(forAutoscaler, false)...)
		}
	}
	return list
}

// tagScalingGroup tags the group that EKS made, which the node group's own tags do not reach.
func (g nodeBuilder) tagScalingGroup(name *string) {
	var tags map[string]string
	if g.Autoscaled {
		tags = g.scaleFromZeroTags()
	}
	tags = g.tagsOver(tags)
	for key := range g.discoveryTags() {
		delete(tags, key) // EKS sets these, and they must not go when the user's do
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		id := "tag-own-" + url.QueryEscape(key)
		if rest, forAutoscaler := strings.CutPrefix(key, nodeTemplateTag); forAutoscaler {
			id = "tag-" + strings.ReplaceAll(rest, "/", "__")
		}
		autoscalinggrouptag.NewAutoscalingGroupTagA(g.scope, &id, &autoscalinggrouptag.AutoscalingGroupTagAConfig{
			Provider: g.provider, AutoscalingGroupName: name,
			Tag: &autoscalinggrouptag.AutoscalingGroupTagTag{Key: tftext.Ptr(key), Value: new(tftext.Escape(tags[key])), PropagateAtLaunch: false},
		})
	}
}
