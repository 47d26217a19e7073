package constructs

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// HyperPodTeamsOptions are the keys of the `hyperpod` section that share its nodes out.
type HyperPodTeamsOptions struct {
	// Teams are the teams that share the cluster, which switch task governance on. Each gets a quota, and the namespace hyperpod-ns-<name>.
	Teams map[string]TeamOptions `yaml:"teams"`
	// PriorityClasses maps up to ten names to weights from 0 to 100. A job names one as <name>-priority. Default: none.
	PriorityClasses map[string]int `yaml:"priorityClasses"`
	// TaskGovernance tunes the add-on that runs the teams' queues.
	TaskGovernance AddonOptions `yaml:"taskGovernance"`
}

// Sharing is what a team does with idle machines.
type Sharing string

// The ways of sharing.
const (
	LendAndBorrow Sharing = "lendAndBorrow"
	Lend          Sharing = "lend"
	DontLend      Sharing = "dontLend"
)

// TeamOptions are an entry of `hyperpod.teams` in drydock.yaml.
type TeamOptions struct {
	// Quota is the team's number of machines of each type, as in ml.p5.48xlarge: 2. Required.
	Quota map[string]int `yaml:"quota"`
	// Sharing says whether the team lends its idle machines, and borrows those of others: lendAndBorrow, lend or dontLend. Default: lendAndBorrow.
	Sharing Sharing `yaml:"sharing"`
	// BorrowLimit is how much the team may borrow, as 1 to 500 per cent of its quota. Default: 50.
	BorrowLimit *int `yaml:"borrowLimit"`
	// Weight decides the team's share of idle machines, and is from 0 to 100. Default: 0.
	Weight int `yaml:"weight"`
	// Preempt lets a job stop the team's own jobs of a lower priority. Default: true.
	Preempt *bool `yaml:"preempt"`
}

// TeamNamespace returns the namespace that SageMaker makes for a team.
func TeamNamespace(team string) string { return teamNamespacePrefix + team }

const teamNamespacePrefix = "hyperpod-ns-"

var (
	teamName = check.NewFormat(`[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?`, "a name that task governance accepts", "use up to 40 lower-case letters, digits and -")

	// quotaRegions are those in which CloudFormation has AWS::SageMaker::ComputeQuota.
	quotaRegions = strings.Fields(`us-east-1 us-east-2 us-west-1 us-west-2 ap-south-1 ap-southeast-1 ap-southeast-2 ap-southeast-3
		ap-northeast-1 eu-central-1 eu-west-1 eu-west-2 eu-north-1 eu-south-2 sa-east-1`)
)

// validateTeams takes the groups with their defaults. If they are nil, no quota is held against them.
func (o HyperPodTeamsOptions) validateTeams(region string, groups map[string]InstanceGroupOptions) fault.List {
	var faults fault.List
	if len(o.Teams) == 0 {
		for _, key := range givenKeys(map[string]bool{"priorityClasses": len(o.PriorityClasses) > 0, "taskGovernance": !reflect.ValueOf(o.TaskGovernance).IsZero()}) {
			faults.Add(fault.At(key), "", "has no effect without teams", "add a team, or remove it")
		}
		return faults
	}
	faults.Nest(fault.At("taskGovernance"), o.TaskGovernance.validate())
	if check.Region.Matches(region) && !slices.Contains(quotaRegions, region) {
		faults.Warn(fault.At("teams"), "", "are not known to be offered in "+region, "check that CloudFormation has AWS::SageMaker::ComputeQuota there")
	}
	for _, name := range sortedKeys(o.Teams) {
		teamName.Require(&faults, fault.At("teams", name), name)
		faults.Nest(fault.At("teams", name), o.Teams[name].validate())
	}
	if len(o.PriorityClasses) > 10 {
		faults.Add(fault.At("priorityClasses"), "", "has more than the 10 that SageMaker allows", "remove some")
	}
	for _, name := range sortedKeys(o.PriorityClasses) {
		teamName.Require(&faults, fault.At("priorityClasses", name), name)
		check.Between(&faults, fault.At("priorityClasses", name), o.PriorityClasses[name], 0, 100)
	}
	if groups != nil {
		o.checkQuotas(&faults, groups)
	}
	return faults
}

func (o TeamOptions) validate() fault.List {
	var faults fault.List
	if count := len(o.Quota); count == 0 || count > 15 {
		faults.Add(fault.At("quota"), "", fmt.Sprintf("has %d instance types", count), "give 1 to 15, as in {ml.p5.48xlarge: 2}")
	}
	for _, kind := range sortedKeys(o.Quota) {
		check.Between(&faults, fault.At("quota", kind), o.Quota[kind], 0, 10_000_000)
	}
	check.OneOf(&faults, fault.At("sharing"), o.Sharing, LendAndBorrow, Lend, DontLend)
	check.Between(&faults, fault.At("weight"), o.Weight, 0, 100)
	switch {
	case o.BorrowLimit == nil:
	case o.Sharing == Lend || o.Sharing == DontLend:
		faults.Add(fault.At("borrowLimit"), strconv.Itoa(*o.BorrowLimit), "has no effect on a team that does not borrow", "remove it, or `sharing`")
	case *o.BorrowLimit == 0:
		faults.Add(fault.At("borrowLimit"), "0", "is below the least that SageMaker takes", "for a team that never borrows, write `sharing: lend`")
	default:
		check.Between(&faults, fault.At("borrowLimit"), *o.BorrowLimit, 1, 500)
	}
	return faults
}

// checkQuotas names the quota that passes the machines. Its jobs would be admitted, and then wait for ever.
func (o HyperPodTeamsOptions) checkQuotas(faults *fault.List, groups map[string]InstanceGroupOptions) {
	machines, promised := map[string]int{}, map[string]int{}
	for _, group := range groups {
		machines[group.InstanceType] += *group.Count
	}
	for _, team := range sortedKeys(o.Teams) {
		for _, kind := range sortedKeys(o.Teams[team].Quota) {
			path, quota, before := fault.At("teams", team, "quota", kind), o.Teams[team].Quota[kind], promised[kind]
			promised[kind] += quota
			switch count, present := machines[kind]; {
			case !present:
				faults.Add(path, kind, "is not the type of any instance group", check.Choose(kind, sortedKeys(machines)))
			case promised[kind] <= count || before > count:
			case count == 0: // as when the groups are parked to save money
				faults.Warn(path, strconv.Itoa(quota), "has no machine behind it, so the team's jobs will wait", "raise the count of a group of "+kind)
			default:
				faults.Add(path, strconv.Itoa(quota), fmt.Sprintf("brings the teams' quotas to %d, and the cluster has %d of %s", promised[kind], count, kind),
					"lower a quota or raise the group's count; a team can still borrow what others leave idle")
			}
		}
	}
}
