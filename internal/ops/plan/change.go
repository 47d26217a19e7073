// Package plan boils the engine's plans down to one summary, and finds in them what would be lost or refused.
package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/ops/guard"
)

// Action is what happens to a resource.
type Action string

// An import that also changes its resource has the action of that change.
const (
	Import  Action = "import"
	Create  Action = "create"
	Update  Action = "change"
	Replace Action = "replace"
	Destroy Action = "destroy"
	// Forget leaves a resource as it is, for another stack or for somebody else.
	Forget Action = "let go"
)

// Change is what happens to one resource.
type Change struct {
	// Place is where in drydock.yaml it comes from.
	Place    string `json:"place"`
	Address  string `json:"address"`
	Action   Action `json:"action"`
	Imported bool   `json:"imported,omitempty"`
	// Forcing names the attributes that force a replacement.
	Forcing []string `json:"forcedBy,omitempty"`
	// Attributes are those that an update or a replacement changes.
	Attributes []Attribute `json:"attributes,omitempty"`
	// Effect says what happens to running machines, pods and people.
	Effect string `json:"effect,omitempty"`
	// Loses says what kind of cluster or data goes with it, if any does.
	Loses string `json:"loses,omitempty"`
	// Drift is set if it only undoes what has been done outside Terraform.
	Drift bool `json:"drift,omitempty"`
}

// Stack is the plan of one stack.
type Stack struct {
	Name string `json:"name"`
	// Waiting names the stacks that must be deployed before this one can be planned.
	Waiting []string `json:"waitingFor,omitempty"`
	// Follows names the stacks whose new outputs may change this plan.
	Follows []string `json:"follows,omitempty"`
	// Partial is set if the engine stopped at a protected resource.
	Partial        bool     `json:"partial,omitempty"`
	OutputsChanged bool     `json:"outputsChanged,omitempty"`
	Changes        []Change `json:"changes"`
	// Refusals say what AWS would refuse.
	Refusals []string `json:"refusals,omitempty"`

	// Digest is equal for two plans that do the same.
	Digest string `json:"-"`

	// controlPlane is the version that the stack leaves it at, and nodes holds the newest of each group of nodes.
	controlPlane string
	nodes        map[string]string
}

// Read summarizes the plan of a stack.
func Read(name string, full *tfjson.Plan) Stack {
	s := Stack{Name: name, Changes: []Change{}, Digest: digestOf(full), nodes: map[string]string{}}
	for _, output := range full.OutputChanges {
		s.OutputsChanged = s.OutputsChanged || !output.Actions.NoOp()
	}
	for _, resource := range full.ResourceChanges {
		if resource.Mode != tfjson.ManagedResourceMode || resource.Change == nil || isKubeconfig(resource) {
			continue
		}
		before, after := attributesOf(resource.Change.Before), attributesOf(resource.Change.After)
		change := changeOf(resource)
		change.Place, change.Attributes = place.Of(name, resource.Address), changedAttributes(resource)
		change.Effect, change.Drift = effectOf(resource.Type, change, before, after), undoesDrift(resource, change, full.ResourceDrift)
		if change.Action == Replace || change.Action == Destroy {
			change.Loses = guard.KindOfData(name, resource.Type, resource.Address)
		}
		if resource.Type == "aws_cloudformation_stack" && !strings.Contains(before.TemplateBody, hyperpod.QuotaType) {
			change.lookIntoTemplate(before.TemplateBody, after.TemplateBody)
		}
		if change.Action != "" {
			s.Changes = append(s.Changes, change)
		}
		s.check(resource, change.Action, before, after)
	}
	return s
}

// isKubeconfig finds the one file that is no part of the platform. Each clone writes its own.
func isKubeconfig(resource *tfjson.ResourceChange) bool {
	return resource.Type == "local_sensitive_file"
}

func changeOf(resource *tfjson.ResourceChange) Change {
	change := Change{Address: resource.Address, Imported: resource.Change.Importing != nil}
	switch actions := resource.Change.Actions; {
	case actions.Replace():
		change.Action = Replace
	case actions.Delete():
		change.Action = Destroy
	case actions.Forget():
		change.Action = Forget
	case actions.Create():
		change.Action = Create
	case actions.Update():
		change.Action = Update
	case change.Imported:
		change.Action = Import
	}
	for _, path := range resource.Change.ReplacePaths {
		// A path prints as [vpc_config 0 subnet_ids].
		change.Forcing = append(change.Forcing, strings.Join(strings.Fields(strings.Trim(fmt.Sprint(path), "[]")), "."))
	}
	slices.Sort(change.Forcing)
	return change
}

// lookIntoTemplate finds the replacement of a HyperPod cluster in what the engine shows as an update.
// A new template that is not known until the apply cannot be judged.
func (c *Change) lookIntoTemplate(before, after string) {
	const lost = "HyperPod cluster"
	if c.Action == Replace || c.Action == Destroy {
		c.Loses = lost
	} else if properties := hyperpod.Replacing(before, after); len(properties) > 0 && after != "" {
		c.Action, c.Loses = Replace, lost
		for _, property := range properties {
			c.Forcing = append(c.Forcing, property+" in template_body")
		}
	}
}

// attributes are those that are judged, of several types of resource.
type attributes struct {
	Name          string          `json:"name"`
	NodeGroupName string          `json:"node_group_name"`
	Chart         string          `json:"chart"`
	Version       string          `json:"version"`
	TemplateBody  string          `json:"template_body"`
	Desired       *int            `json:"desired_capacity"`
	Triggers      json.RawMessage `json:"triggers_replace"`
	ScalingConfig []struct {
		Min     *int `json:"min_size"`
		Max     *int `json:"max_size"`
		Desired *int `json:"desired_size"`
	} `json:"scaling_config"`
}

// attributesOf leaves empty what is unknown, or is of another type on this kind of resource.
func attributesOf(values any) (a attributes) {
	if text, err := json.Marshal(values); err == nil {
		_ = json.Unmarshal(text, &a)
	}
	return a
}
