package constructs

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/iampolicy"
)

// Permissions are what a workload's role may do.
type Permissions struct {
	// Policies are IAM policies to attach: ARNs, or names of AWS's own. No tokens.
	Policies []string `yaml:"policies"`
	// Allow lists the statements of an inline IAM policy.
	Allow []Grant `yaml:"allow"`
}

// Grant is an IAM statement that allows something.
type Grant struct {
	// Actions are the IAM actions to allow, such as s3:GetObject. Required.
	Actions []string `yaml:"actions"`
	// Resources are the ARNs on which the actions are allowed, or "*". A statement needs some, here or in ResourcesFrom.
	Resources []string `yaml:"resources"`
	// ResourcesFrom are outputs of stacks that are ARNs, with any suffix, such as reports.bucket_arn/*. Only an identity in drydock.yaml has them.
	ResourcesFrom []string `yaml:"resourcesFrom"`
	// Conditions maps an IAM condition operator, such as StringEquals, to keys and their values.
	Conditions map[string]map[string][]string `yaml:"conditions"`
}

func (p Permissions) isEmpty() bool { return len(p.Policies)+len(p.Allow) == 0 }

var (
	iamAction   = check.NewFormat(`\*|[\w-]+:[\w*?]+`, "an IAM action", "write it like s3:GetObject")
	iamResource = check.NewFormat(`\*|arn:[^:]+:[^:]+:[^:]*:[^:]*:(?s:.+)`, "an ARN", `write it like arn:aws:s3:::bucket/*, or "*"`)
)

func (p Permissions) check(faults *fault.List) {
	checkPolicies(faults, fault.At("policies"), p.Policies)
	for i, grant := range p.Allow {
		checkAll := func(key string, format check.Format, items []string) {
			path := fault.At("allow", fault.Index(i), key)
			if len(items) == 0 {
				format.Require(faults, path, "")
			}
			check.Each(faults, path, items, func(path fault.Path, item string) { format.Check(faults, path, item) })
		}
		checkAll("actions", iamAction, grant.Actions)
		checkAll("resources", iamResource, grant.Resources)
		if len(grant.ResourcesFrom) > 0 {
			faults.Add(fault.At("allow", fault.Index(i), "resourcesFrom"), "", "is read only under identities in drydock.yaml",
				"give resources; in Go they may hold tokens")
		}
		checkConditions(faults, fault.At("allow", fault.Index(i), "conditions"), grant.Conditions)
	}
}

// checkConditions refuses an empty part, which would be dropped or, under a negated operator, match every request.
func checkConditions(faults *fault.List, path fault.Path, conditions iampolicy.Condition) {
	refuse := func(keys ...string) {
		faults.Add(slices.Concat(path, keys), "", "is empty, so the statement could apply without that condition", "give it a value, or remove the key if that is meant")
	}
	if conditions != nil && len(conditions) == 0 {
		refuse()
	}
	for _, operator := range slices.Sorted(maps.Keys(conditions)) {
		if len(conditions[operator]) == 0 {
			refuse(operator)
		}
		for _, key := range slices.Sorted(maps.Keys(conditions[operator])) {
			if len(conditions[operator][key]) == 0 {
				refuse(operator, key)
			}
		}
	}
}

func (r *role) permit(p Permissions) {
	r.attach(p.Policies...)
	var statements []iampolicy.Statement
	for _, grant := range p.Allow {
		statements = append(statements, iampolicy.Statement{Action: grant.Actions, Resource: grant.Resources, Condition: grant.Conditions})
	}
	r.allow("allow", statements...)
}
