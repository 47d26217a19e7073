package constructs

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/nomadjob"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// NomadNamespaceOptions are an entry of `nomad.namespaces` in drydock.yaml.
type NomadNamespaceOptions struct {
	// Description is text that Nomad shows beside the name. No tokens.
	Description string `yaml:"description"`
}

// NomadPolicyOptions are an entry of `nomad.aclPolicies` in drydock.yaml.
type NomadPolicyOptions struct {
	// Rules are the policy, in Nomad's HCL. No tokens. Required, unless File is given.
	Rules string `yaml:"rules"`
	// File is the path of a file that holds the rules.
	File string `yaml:"file" read:"path"`
	// Description is text that Nomad shows beside the name. No tokens.
	Description string `yaml:"description"`
	// Job is a job, written namespace/job, whose workload identity gets the policy. Default: none, and the policy is for tokens.
	Job string `yaml:"job"`
}

var (
	nomadName = check.NewFormat(`[A-Za-z0-9-]{1,128}`, "a name that Nomad accepts", "use up to 128 letters, digits and -")
	boundJob  = check.NewFormat(`[A-Za-z0-9-]+/.+`, "a job with its namespace", "write it like default/site")
)

// definitions returns the pools, namespaces and policies as Nomad's API takes them.
func (o NomadClusterOptions) definitions(faults *fault.List) (all []nomadscript.Definition) {
	describe := func(path fault.Path, description string) {
		if len(description) > 256 || tftext.IsToken(description) {
			faults.Add(append(slices.Clip(path), "description"), "", "is not plain text of up to 256 bytes", "shorten it")
		}
	}
	for _, name := range sortedKeys(o.NodePools) {
		all = append(all, nomadscript.Definition{Kind: nomadscript.PoolKind, Name: name})
	}
	for _, name := range sortedKeys(o.Namespaces) {
		nomadName.Require(faults, fault.At("namespaces", name), name)
		describe(fault.At("namespaces", name), o.Namespaces[name].Description)
		all = append(all, nomadscript.Definition{Kind: nomadscript.NamespaceKind, Name: name, Description: o.Namespaces[name].Description})
	}
	for _, name := range sortedKeys(o.ACLPolicies) {
		policy, path := o.ACLPolicies[name], fault.At("aclPolicies", name)
		nomadName.Require(faults, path, name)
		describe(path, policy.Description)
		boundJob.Check(faults, fault.At("aclPolicies", name, "job"), policy.Job)
		rules, ofRules := policy.readRules()
		faults.Nest(path, ofRules)
		if name == "anonymous" {
			faults.Warn(path, name, "is what anybody may do who reaches an agent with no token", "give it another name, unless that is meant")
		}
		definition := nomadscript.Definition{Kind: nomadscript.PolicyKind, Name: name, Description: policy.Description, Rules: rules}
		if namespace, job, bound := strings.Cut(policy.Job, "/"); bound {
			definition.JobACL = &nomadscript.JobACL{Namespace: namespace, JobID: job}
		}
		all = append(all, definition)
	}
	return all
}

func (o NomadPolicyOptions) readRules() (rules string, faults fault.List) {
	path, text := fault.At("rules"), []byte(o.Rules)
	if (o.Rules == "") == (o.File == "") || tftext.IsToken(o.Rules) {
		faults.Add(nil, "", "needs its rules, as plain text and once", "give either rules or file")
		return "", faults
	}
	if o.File != "" {
		var err error
		path = fault.At("file")
		if text, err = readJobFile(o.File); err != nil {
			faults.Add(path, o.File, "cannot be read: "+err.Error(), "give the path of a policy in UTF-8")
			return "", faults
		}
	}
	for _, problem := range nomadjob.ReviewPolicy(text) {
		reportProblem(&faults, path, o.File, problem)
	}
	return string(text), faults
}
