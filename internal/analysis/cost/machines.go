package cost

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

func init() {
	pricers["aws_eks_node_group"] = (*bill).managedGroup
	pricers["aws_autoscaling_group"] = (*bill).scalingGroup
}

// fleet is a group of like machines.
type fleet struct {
	types    []string
	system   string
	min, max int
	// onDemand is how many of the least are not Spot, and spot says that others may be.
	onDemand int
	spot     bool
	subnets  []string
	template string
	// diskGiB is for a group with no launch template.
	diskGiB float64
}

type templateLink struct {
	ID      string
	OtherID string `json:"launch_template_id"`
}

func (b *bill) managedGroup() {
	group := tfstate.Decode[struct {
		Types    []string `json:"instance_types"`
		Image    string   `json:"ami_type"`
		Capacity string   `json:"capacity_type"`
		Subnets  []string `json:"subnet_ids"`
		DiskGiB  float64  `json:"disk_size"`
		Scaling  blocks[struct {
			Min int `json:"min_size"`
			Max int `json:"max_size"`
		}] `json:"scaling_config"`
		Template blocks[templateLink] `json:"launch_template"`
	}](b.resource)
	f := fleet{
		types: group.Types, system: Linux, min: group.Scaling.first().Min, max: group.Scaling.first().Max, spot: group.Capacity == "SPOT",
		subnets: group.Subnets, template: group.Template.first().ID, diskGiB: group.DiskGiB,
	}
	if strings.HasPrefix(group.Image, "WINDOWS") {
		f.system = Windows
	}
	if !f.spot {
		f.onDemand = f.min
	}
	b.machines(f)
}

func (b *bill) scalingGroup() {
	group := tfstate.Decode[struct {
		Min      int                  `json:"min_size"`
		Max      int                  `json:"max_size"`
		Subnets  []string             `json:"vpc_zone_identifier"`
		Template blocks[templateLink] `json:"launch_template"`
		Mixed    blocks[struct {
			Shares blocks[struct {
				Base    int  `json:"on_demand_base_capacity"`
				Percent *int `json:"on_demand_percentage_above_base_capacity"`
			}] `json:"instances_distribution"`
			Template blocks[struct {
				Link      blocks[templateLink] `json:"launch_template_specification"`
				Overrides blocks[struct {
					Type string `json:"instance_type"`
				}] `json:"override"`
			}] `json:"launch_template"`
		}] `json:"mixed_instances_policy"`
	}](b.resource)
	mixed, shares := group.Mixed.first().Template.first(), group.Mixed.first().Shares.first()
	f := fleet{
		system: Linux, min: group.Min, max: group.Max, onDemand: group.Min, subnets: group.Subnets,
		template: cmp.Or(group.Template.first().ID, mixed.Link.first().OtherID),
	}
	for _, override := range mixed.Overrides {
		f.types = append(f.types, override.Type)
	}
	if f.spot = shares.Percent != nil && *shares.Percent < 100; f.spot {
		base := min(shares.Base, f.min)
		f.onDemand = base + ((f.min-base)**shares.Percent+99)/100 // AWS rounds in favour of on-demand
	}
	b.machines(f)
}

func (b *bill) machines(f fleet) {
	template, ours := b.find("aws_launch_template", f.template)
	if kind := template.Text("instance_type"); len(f.types) == 0 && kind != "" {
		f.types = []string{kind}
	}
	b.instances(f)
	switch {
	case ours:
		b.disks(template, f.min, f.max)
	case f.diskGiB > 0:
		b.disk(disk{GiB: f.diskGiB, Type: "gp3"}, f.min, f.max)
	default:
		b.unpriced("the disks of a launch template of yours")
	}
	if slices.ContainsFunc(f.subnets, func(id string) bool {
		subnet, _ := b.find("aws_subnet", id)
		return subnet.Text("map_public_ip_on_launch") == "true"
	}) {
		b.charge("public addresses", publicAddress, float64(f.min*hoursInAMonth), float64(f.max*hoursInAMonth))
	}
}

// instances takes the cheapest type for the least, and the dearest for the most.
func (b *bill) instances(f fleet) {
	what := fmt.Sprintf("%s × %s", between(f.min, f.max), cmp.Or(strings.Join(f.types, " or "), "the type of your launch template"))
	if f.system == Windows {
		what += " with Windows"
	}
	var hourly []float64
	for _, kind := range f.types {
		if usd, known := b.price(Product{Service: "AmazonEC2", UsageType: InstanceUsage + kind, Variant: f.system}); known {
			hourly = append(hourly, usd)
		}
		b.warnOfAccelerators(kind, f.min)
	}
	if len(hourly) == 0 || len(hourly) < len(f.types) {
		b.unpriced(what)
		return
	}
	item := b.item(what)
	if item.Spot = f.spot; f.spot {
		b.byUse("Spot, whose price moves: the most is the on-demand price, and the least leaves it out")
	}
	b.add(item, Range{slices.Min(hourly) * float64(f.onDemand*hoursInAMonth), slices.Max(hourly) * float64(f.max*hoursInAMonth)})
}

func (b *bill) warnOfAccelerators(instanceType string, always int) {
	if facts, _ := instances.Lookup(strings.TrimPrefix(instanceType, "ml.")); facts.Accelerator != "" && always > 0 {
		b.warn("%d × %s, with accelerators, is billed for every hour, idle or not", always, instanceType)
	}
}

func between(least, most int) string {
	if least == most {
		return fmt.Sprint(least)
	}
	return fmt.Sprintf("%d to %d", least, most)
}
