// Package edits_test makes random edits, from fixed seeds, to the deployed examples. Each must be
// harmless, refused, or reported as the loss or the replacement that it is.
package edits_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

var seeds = flag.Uint64("seeds", 54, "how many edits to try")

func TestMain(m *testing.M) { synth.Main(m) }

// The outcomes of an edit.
const (
	harmless = "harmless"
	invalid  = "refused by validation or preflight"
	refused  = "refused by the guard"
	stopped  = "refused by prevent_destroy"
	reported = "reported"
)

func TestNoEditLosesAnythingUnannounced(t *testing.T) {
	t.Setenv("DRYDOCK_PREFLIGHT", "error")
	examples, platforms, outcomes := synth.Examples(t), map[string]*platform{}, map[string]int{}
	for seed := range *seeds {
		random, name := rand.New(rand.NewPCG(seed, 2)), examples[seed%uint64(len(examples))]
		text := synth.ExampleText(t, name)
		if seed/uint64(len(examples))%4 == 3 {
			name, text = name+" unprotected", text+"\nprotect: false\n"
		}
		if platforms[name] == nil {
			platforms[name] = deploy(t, text)
		}
		var tree section
		synth.Must(t, yaml.Unmarshal([]byte(text), &tree))
		change := edit(random, tree)
		outcome, faults := platforms[name].judge(t, tree)
		t.Logf("seed %d: in %s, %s: %s", seed, name, change, outcome)
		for _, fault := range faults {
			t.Errorf("seed %d: in %s, %s: %.400s", seed, name, change, fault)
		}
		outcomes[outcome]++
	}
	t.Log(outcomes)
	if *seeds >= 50 && (outcomes[harmless] == 0 || outcomes[refused] == 0 || outcomes[reported] == 0) {
		t.Errorf("the edits are too much alike to show anything: %v", outcomes)
	}
}

// platform is a deployed example in which every release has a claim, and every namespace has content.
type platform struct {
	*pretend.Project
	deployer string
	holdings map[string]holding
}

func deploy(t *testing.T, text string) *platform {
	p := &platform{Project: pretend.New(t, text), deployer: pretend.Deployer}
	if strings.Contains(text, "role/platform") { // the only admin that its example lists
		p.deployer = "arn:aws:iam::123456789012:role/platform"
		p.Account.SignedInAs = p.deployer
	}
	states, cluster := p.Deploy().Wanted(), &p.Account.Kubernetes
	p.holdings = holdings(states, p.deployer)
	cluster.AddClaim("default", "made-by-hand", "")
	for _, state := range states {
		for _, r := range state.Of("helm_release") {
			cluster.AddClaim(r.Text("namespace"), r.Text("name"), r.Text("namespace")+"/"+r.Text("name"))
		}
		for _, r := range state.Of("kubernetes_namespace_v1") {
			cluster.Add(guard.Object{Kind: "Secret", Namespace: r.Text("id"), Name: "made-by-hand"})
		}
	}
	return p
}

func (p *platform) judge(t *testing.T, tree section) (outcome string, faults []string) {
	text, err := yaml.Marshal(tree)
	synth.Must(t, err)
	if p.TryEdit(string(text)) != nil {
		return invalid, nil
	}
	findings, err := p.Check()
	if err != nil {
		if !strings.Contains(err.Error(), "A new name or region") && !strings.Contains(err.Error(), "is missing or empty") {
			faults = append(faults, "the guard fails: "+err.Error())
		}
		return refused, faults
	}
	// A person would do as the refusal says, and the real question comes only then.
	if i := slices.IndexFunc(findings, func(f guard.Finding) bool { return strings.Contains(f.Remedy, "`retire: [") }); i >= 0 && tree["retire"] == nil {
		tree["retire"] = strings.Split(findings[i].Place, ", ")
		return p.judge(t, tree)
	}
	model, err := tfmodel.Load(p.OutDir())
	synth.Must(t, err)
	after := result{findings: findings, states: p.Wanted(), stacks: map[string]*tfmodel.Stack{}, protected: tree["protect"] != false}
	for _, stack := range model.Stacks {
		after.stacks[stack.Name] = stack
	}
	return after.judge(p.holdings, holdings(after.states, p.deployer))
}

// result is what Drydock makes of an edit.
type result struct {
	findings  guard.Findings
	states    map[string]tfstate.State
	stacks    map[string]*tfmodel.Stack
	protected bool
}

func (r result) judge(before, after map[string]holding) (outcome string, faults []string) {
	gone := maps.Clone(before)
	maps.DeleteFunc(gone, func(what string, h holding) bool {
		_, lasts := after[what]
		handedOver := h.resource.Type == "kubernetes_namespace_v1" && r.stacks[h.stack] != nil && r.stacks[h.stack].Forgets(h.resource.Address())
		return lasts || handedOver || h.worth == nothing
	})
	// These stop the deploy whatever else is given up.
	if slices.ContainsFunc(r.findings, func(f guard.Finding) bool { return f.Loses == "" }) {
		return refused, nil
	}
	for _, h := range gone {
		if r.stacks[h.stack].Block(h.resource.Address()).Get("lifecycle", "prevent_destroy").Is("true") && h.resource.Type != "aws_cloudformation_stack" {
			return stopped, nil
		}
	}
	for _, f := range r.findings {
		if !slices.ContainsFunc(slices.Collect(maps.Values(gone)), func(h holding) bool { return h.resource.Address() == f.Address }) {
			faults = append(faults, "loses nothing there, but the guard says "+f.String())
		}
	}
	for what, h := range gone {
		if fault := r.account(h, gone); fault != "" {
			faults = append(faults, fmt.Sprintf("loses %.150s, %s", what, fault))
		}
	}
	switch {
	case len(r.findings.Refused()) > 0:
		return refused, faults
	case len(gone) > 0:
		return reported, faults
	default:
		return harmless, faults
	}
}

// account says what is wrong with how Drydock treats one loss. A refusal of another does not excuse it, since that one can be given up.
func (r result) account(h holding, gone map[string]holding) (fault string) {
	goes := func(resourceType string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(gone)), func(other holding) bool { return other.resource.Type == resourceType })
	}
	if h.resource.Type == "aws_efs_access_point" && goes("aws_efs_file_system") || h.stack == "cluster" && h.worth == footing && goes("aws_eks_cluster") {
		return "" // with the whole, which is accounted for
	}
	change := r.planned(h)
	switch {
	case h.worth == footing:
		return "and is not refused"
	case h.worth == data && r.protected && !slices.ContainsFunc(r.findings.Refused(), func(f guard.Finding) bool { return f.Address == h.resource.Address() }):
		return "which is protected, and is not refused"
	case h.worth == data && change.Loses == "", h.worth != data && change.Effect == "":
		return fmt.Sprintf("and the plan says only %+v", change)
	default:
		return ""
	}
}

// planned returns what Drydock's summary says of the change that the engine would plan.
func (r result) planned(h holding) plan.Change {
	change := &tfjson.Change{Actions: tfjson.Actions{tfjson.ActionDelete}, Before: tfstate.Decode[any](h.resource)}
	for _, next := range r.states[h.stack].Resources {
		if next.Address() == h.resource.Address() {
			change.Actions, change.After = tfjson.Actions{tfjson.ActionCreate, tfjson.ActionDelete}, tfstate.Decode[any](next)
			if next.Type == "aws_cloudformation_stack" || h.worth == uptime {
				change.Actions, change.AfterUnknown = tfjson.Actions{tfjson.ActionUpdate}, newVersions(change.After)
			}
		}
	}
	summary := plan.Summary{plan.Read(h.stack, &tfjson.Plan{ResourceChanges: []*tfjson.ResourceChange{
		{Address: h.resource.Address(), Type: h.resource.Type, Mode: tfjson.ManagedResourceMode, Change: change},
	}})}
	summary.Annotate(r.findings, nil)
	return summary[0].Changes[0]
}

// newVersions marks the version of a launch template as not known until the apply, and takes its value out as the engine does.
func newVersions(tree any) any {
	switch tree := tree.(type) {
	case []any:
		if len(tree) == 1 {
			return []any{newVersions(tree[0])}
		}
	case section:
		marks := section{}
		for key, value := range tree {
			if marks[key] = newVersions(value); key == "version" && strings.HasPrefix(fmt.Sprint(value), "template-") {
				marks[key] = true
				delete(tree, key)
			}
		}
		return marks
	}
	return false
}
