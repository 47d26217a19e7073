package constructs

import (
	"math"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/eksnodegroup"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// RepairOverride is an item of a node group's `repairOverrides`.
type RepairOverride struct {
	// Condition is a condition that the node monitoring agent reports, such as NetworkingReady. Required.
	Condition string `yaml:"condition"`
	// Reason is the agent's reason for it, such as InterfaceNotUp. Required.
	Reason string `yaml:"reason"`
	// WaitMinutes is how long the node is left to recover. Required.
	WaitMinutes int `yaml:"waitMinutes"`
	// Action is what EKS then does with the node: replace, reboot or none. Required.
	Action string `yaml:"action"`
}

var repairActions = map[string]string{"replace": "Replace", "reboot": "Reboot", "none": "NoAction"}

// repairKeys lists the keys that are set, and that tune node repair.
func (o NodeGroupOptions) repairKeys() []string {
	return givenKeys(map[string]bool{
		"repairMaxUnhealthy": o.RepairMaxUnhealthy != "", "repairMaxParallel": o.RepairMaxParallel != "",
		"repairOverrides": len(o.RepairOverrides) > 0,
	})
}

// parseShare reads a number of nodes or a percentage. Both results are nil if the text is neither.
func parseShare(text string) (count, percent *float64) {
	digits, isPercent := strings.CutSuffix(text, "%")
	switch n, err := strconv.ParseUint(digits, 10, 31); {
	case err != nil || n == 0 || isPercent && n > 100:
		return nil, nil
	case isPercent:
		return nil, number(int(n))
	default:
		return number(int(n)), nil
	}
}

func (o NodeGroupOptions) checkRepair(faults *fault.List) {
	if o.NodeRepair == nil {
		for _, key := range o.repairKeys() {
			faults.Add(fault.At(key), "", "has no effect without node repair", "add `nodeRepair: true`, or remove it")
		}
	}
	checkShare := func(key, text string) {
		if count, percent := parseShare(text); text != "" && count == nil && percent == nil {
			faults.Add(fault.At(key), text, "is not a number of nodes or a percentage", "write a number from 1, or 1% to 100%")
		}
	}
	checkShare("repairMaxUnhealthy", o.RepairMaxUnhealthy)
	checkShare("repairMaxParallel", o.RepairMaxParallel)
	for i, override := range o.RepairOverrides {
		faults.Nest(fault.At("repairOverrides", fault.Index(i)), override.validate())
	}
}

func (r RepairOverride) validate() (faults fault.List) {
	check.Required(&faults, fault.At("condition"), r.Condition, "name a condition of the node monitoring agent")
	check.Required(&faults, fault.At("reason"), r.Reason, "name a reason that the node monitoring agent gives")
	if r.WaitMinutes < 1 || r.WaitMinutes > math.MaxInt32 {
		faults.Add(fault.At("waitMinutes"), "", "is missing or out of range", "give 1 or more minutes")
	}
	check.Required(&faults, fault.At("action"), r.Action, "use replace, reboot or none")
	check.OneOf(&faults, fault.At("action"), r.Action, "replace", "reboot", "none")
	return faults
}

func (g nodeBuilder) repairConfig() *eksnodegroup.EksNodeGroupNodeRepairConfig {
	if g.NodeRepair == nil {
		return nil
	}
	config := &eksnodegroup.EksNodeGroupNodeRepairConfig{Enabled: *g.NodeRepair}
	if !*g.NodeRepair {
		return config
	}
	config.MaxUnhealthyNodeThresholdCount, config.MaxUnhealthyNodeThresholdPercentage = parseShare(g.RepairMaxUnhealthy)
	config.MaxParallelNodesRepairedCount, config.MaxParallelNodesRepairedPercentage = parseShare(g.RepairMaxParallel)
	overrides := []*eksnodegroup.EksNodeGroupNodeRepairConfigNodeRepairConfigOverrides{}
	for _, override := range g.RepairOverrides {
		overrides = append(overrides, &eksnodegroup.EksNodeGroupNodeRepairConfigNodeRepairConfigOverrides{
			NodeMonitoringCondition: tftext.Ptr(override.Condition), NodeUnhealthyReason: tftext.Ptr(override.Reason),
			MinRepairWaitTimeMins: number(override.WaitMinutes), RepairAction: new(repairActions[override.Action]),
		})
	}
	config.NodeRepairConfigOverrides = overrides
	return config
}
