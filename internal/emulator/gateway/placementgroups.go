package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

type placementGroup struct {
	Name     string   `xml:"groupName"`
	ID       string   `xml:"groupId"`
	ARN      string   `xml:"groupArn"`
	Strategy string   `xml:"strategy"`
	State    string   `xml:"state"`
	Tags     []ec2Tag `xml:"tagSet>item"`
}

type ec2Tag struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

// placementGroups are missing from moto altogether.
type placementGroups struct {
	place  awsclient.Place
	byName map[string]placementGroup
}

func placementGroupPatches(place awsclient.Place) patches {
	groups := placementGroups{place: place, byName: map[string]placementGroup{}}
	return patches{
		{"ec2", "CreatePlacementGroup"}:    groups.create,
		{"ec2", "DescribePlacementGroups"}: groups.describe,
		{"ec2", "DeletePlacementGroup"}:    groups.delete,
	}
}

func (p placementGroups) create(_ context.Context, c *call) (*reply, error) {
	name := c.form.Get("GroupName")
	if _, exists := p.byName[name]; exists {
		return c.refuse("InvalidPlacementGroup.Duplicate", "The placement group '"+name+"' already exists."), nil
	}
	group := placementGroup{
		Name:     name,
		ID:       "pg-" + digest(name)[:17],
		ARN:      p.place.ARN("ec2", "placement-group/"+name),
		Strategy: c.form.Get("Strategy"),
		State:    "available",
	}
	for n := 1; ; n++ {
		tag := fmt.Sprintf("TagSpecification.1.Tag.%d.", n)
		if !c.form.Has(tag + "Key") {
			break
		}
		group.Tags = append(group.Tags, ec2Tag{c.form.Get(tag + "Key"), c.form.Get(tag + "Value")})
	}
	p.byName[name] = group
	return succeed(c, struct {
		Group placementGroup `xml:"placementGroup"`
	}{group})
}

func (p placementGroups) describe(_ context.Context, c *call) (*reply, error) {
	names := c.list("GroupName")
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(p.byName))
	}
	var result struct {
		Groups []placementGroup `xml:"placementGroupSet>item"`
	}
	for _, name := range names {
		group, exists := p.byName[name]
		if !exists {
			return unknownPlacementGroup(c, name), nil
		}
		result.Groups = append(result.Groups, group)
	}
	return succeed(c, result)
}

func (p placementGroups) delete(_ context.Context, c *call) (*reply, error) {
	name := c.form.Get("GroupName")
	if _, exists := p.byName[name]; !exists {
		return unknownPlacementGroup(c, name), nil
	}
	delete(p.byName, name)
	return succeed(c, struct{}{})
}

func unknownPlacementGroup(c *call, name string) *reply {
	return c.refuse("InvalidPlacementGroup.Unknown", "The placement group '"+name+"' is unknown.")
}
