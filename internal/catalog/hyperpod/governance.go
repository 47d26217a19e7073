package hyperpod

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
)

// Governance is how a cluster is shared out.
type Governance struct {
	Name, ClusterArn string
	PriorityClasses  map[string]int
	Teams            []Team
}

// Team is one compute quota.
type Team struct {
	Name string
	// Machines counts them by type.
	Machines            map[string]int
	Strategy            string
	BorrowLimit, Weight int
	Preempt             bool
}

// QuotaType is CloudFormation's name for a team's quota.
const QuotaType = "AWS::SageMaker::ComputeQuota"

type governanceResource struct {
	Type       string
	DependsOn  string `json:",omitempty"`
	Properties struct {
		Name, ClusterArn   string
		SchedulerConfig    *schedulerConfig `json:",omitempty"`
		ComputeQuotaTarget *quotaTarget     `json:",omitempty"`
		ComputeQuotaConfig *quotaConfig     `json:",omitempty"`
	}
}

type schedulerConfig struct {
	FairShare       string
	PriorityClasses []priorityClass `json:",omitempty"`
}

type priorityClass struct {
	Name   string
	Weight int
}

type quotaTarget struct {
	TeamName        string
	FairShareWeight int
}

type quotaConfig struct {
	ComputeQuotaResources []machines
	ResourceSharingConfig struct {
		Strategy    string
		BorrowLimit int `json:",omitempty"`
	}
	PreemptTeamTasks string
}

type machines struct {
	InstanceType string
	Count        int
}

// Template returns the JSON of the cluster's policy and its quotas. Tokens in it stay intact.
func (g Governance) Template() string {
	const policyID = "Policy"
	policy := g.resource("AWS::SageMaker::ClusterSchedulerConfig", g.Name)
	policy.Properties.SchedulerConfig = &schedulerConfig{FairShare: "Enabled"}
	for _, name := range slices.Sorted(maps.Keys(g.PriorityClasses)) {
		policy.Properties.SchedulerConfig.PriorityClasses = append(policy.Properties.SchedulerConfig.PriorityClasses, priorityClass{name, g.PriorityClasses[name]})
	}
	resources := map[string]governanceResource{policyID: policy}
	for _, team := range g.Teams {
		quota := g.resource(QuotaType, quotaName(g.Name, team.Name))
		quota.DependsOn = policyID // which cannot be deleted before them
		quota.Properties.ComputeQuotaTarget, quota.Properties.ComputeQuotaConfig = &quotaTarget{team.Name, team.Weight}, team.config()
		// An id takes no -, and a team's name no capital.
		resources["Team"+strings.ReplaceAll(team.Name, "-", "X")] = quota
	}
	text, _ := json.MarshalIndent(struct { // text and numbers always encode
		AWSTemplateFormatVersion string
		Resources                map[string]governanceResource
	}{"2010-09-09", resources}, "", " ")
	return string(text) + "\n"
}

func (g Governance) resource(kind, name string) (r governanceResource) {
	r.Type, r.Properties.Name, r.Properties.ClusterArn = kind, name, g.ClusterArn
	return r
}

func (t Team) config() *quotaConfig {
	config := &quotaConfig{PreemptTeamTasks: "Never"}
	if t.Preempt {
		config.PreemptTeamTasks = "LowerPriority"
	}
	if config.ResourceSharingConfig.Strategy = t.Strategy; t.Strategy == "LendAndBorrow" {
		config.ResourceSharingConfig.BorrowLimit = t.BorrowLimit
	}
	for _, kind := range slices.Sorted(maps.Keys(t.Machines)) {
		config.ComputeQuotaResources = append(config.ComputeQuotaResources, machines{kind, t.Machines[kind]})
	}
	return config
}

// quotaName must be unique in the region, and have at most 63 characters.
func quotaName(cluster, team string) string {
	const longest = 63
	name := cluster + "-" + team
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%08x", name[:longest-9], crc32.ChecksumIEEE([]byte(name)))
}
