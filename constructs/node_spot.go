package constructs

import (
	"cmp"
	"strconv"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/autoscalinggroup"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const (
	defaultSpotStrategy = "price-capacity-optimized"
	lowestPrice         = "lowest-price"
)

var spotPrice = check.NewFormat(`\d+(\.\d+)?`, "a price", "write US dollars an hour, like 0.25")

// spotKeys lists the keys that are set, and that tune a group of Spot Instances.
func (o NodeGroupOptions) spotKeys() []string {
	return givenKeys(map[string]bool{
		"onDemandBase": o.OnDemandBase != 0, "onDemandPercent": o.OnDemandPercent != 0,
		"spotAllocationStrategy": o.SpotAllocationStrategy != "", "spotPools": o.SpotPools != 0, "spotMaxPrice": o.SpotMaxPrice != "",
	})
}

func (o NodeGroupOptions) checkSpot(faults *fault.List) {
	if !o.Spot {
		for _, key := range o.spotKeys() {
			faults.Add(fault.At(key), "", "has no effect on a group with no Spot Instances", "add `spot: true`, or remove it")
		}
		return
	}
	check.Between(faults, fault.At("onDemandBase"), o.OnDemandBase, 0, max(o.Max, 0))
	check.Between(faults, fault.At("onDemandPercent"), o.OnDemandPercent, 0, 100)
	check.OneOf(faults, fault.At("spotAllocationStrategy"), o.SpotAllocationStrategy,
		defaultSpotStrategy, "capacity-optimized", "capacity-optimized-prioritized", lowestPrice)
	if o.SpotPools != 0 && o.SpotAllocationStrategy != lowestPrice {
		faults.Add(fault.At("spotPools"), strconv.Itoa(o.SpotPools), "is only for the strategy "+lowestPrice,
			"set spotAllocationStrategy to that, or remove it")
	} else if o.SpotPools != 0 {
		check.Between(faults, fault.At("spotPools"), o.SpotPools, 1, 20)
	}
	spotPrice.Check(faults, fault.At("spotMaxPrice"), o.SpotMaxPrice)
	if price, _ := strconv.ParseFloat(o.SpotMaxPrice, 64); spotPrice.Matches(o.SpotMaxPrice) && price < 0.001 {
		faults.Add(fault.At("spotMaxPrice"), o.SpotMaxPrice, "is below the least that Auto Scaling takes", "use 0.001 or more")
	}
}

func (g nodeBuilder) instancesDistribution() *autoscalinggroup.AutoscalingGroupMixedInstancesPolicyInstancesDistribution {
	onDemandPercent := 100
	if g.Spot {
		onDemandPercent = g.OnDemandPercent
	}
	distribution := &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyInstancesDistribution{
		OnDemandBaseCapacity:                number(g.OnDemandBase),
		OnDemandPercentageAboveBaseCapacity: number(onDemandPercent),
		OnDemandAllocationStrategy:          new("prioritized"),
		SpotAllocationStrategy:              new(cmp.Or(g.SpotAllocationStrategy, defaultSpotStrategy)),
		SpotInstancePools:                   numberOrNil(g.SpotPools),
		SpotMaxPrice:                        tftext.Ptr(g.SpotMaxPrice),
	}
	if g.SpotAllocationStrategy != "" && g.SpotAllocationStrategy != lowestPrice {
		// Left out, the provider would send the pools of a group that had lowest-price, which no other strategy takes.
		distribution.SpotInstancePools = number(0)
	}
	return distribution
}
