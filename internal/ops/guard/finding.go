package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Finding is something that a deploy or a destroy would do, and should not do unasked.
type Finding struct {
	Stack string `json:"stack"`
	// Place is where in drydock.yaml it comes from.
	Place   string `json:"place"`
	Address string `json:"address,omitempty"`
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
	// Loses names the data that would go, if any would.
	Loses string `json:"loses,omitempty"`
	// Allowed is set for a loss that `protect: false` or `giveUp` permits.
	Allowed bool `json:"allowed,omitempty"`
	// Undeployed is set where only AWS still protects a resource, because `protect: false` has not been deployed.
	Undeployed bool `json:"-"`
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s\n    %s", f.Place, f.Problem, f.Remedy) }

// Findings are in the order of the stacks.
type Findings []Finding

// Refused leaves out those that are allowed.
func (all Findings) Refused() Findings {
	return slices.DeleteFunc(slices.Clone(all), func(f Finding) bool { return f.Allowed })
}

// Err returns a Refusal under the heading, or nil if all is allowed.
func (all Findings) Err(heading string) error {
	if refused := all.Refused(); len(refused) > 0 {
		return &Refusal{Heading: heading, Findings: refused}
	}
	return nil
}

// Refusal says why nothing has been touched.
type Refusal struct {
	Heading  string
	Findings Findings
}

func (r *Refusal) Error() string {
	lines := []string{r.Heading + ":"}
	for _, finding := range r.Findings {
		lines = append(lines, finding.String())
	}
	return strings.Join(lines, "\n  ")
}

// review is one stack while the rules look at it.
type review struct {
	*Stack
	platform *Platform
	findings Findings
}

func (v *review) placeOf(address string) string { return place.Of(v.Name, address) }

// givenUp reports whether `giveUp` names a resource's entry, or a section around it.
func (v *review) givenUp(entry string) bool {
	return slices.ContainsFunc(v.settings.GiveUp, func(given string) bool { return place.Within(entry, given) })
}

// refuse reports what would fail or do harm, whatever is protected.
func (v *review) refuse(address, problem, remedy string) {
	v.findings = append(v.findings, Finding{Stack: v.Name, Place: v.placeOf(address), Address: address, Problem: problem, Remedy: remedy})
}

// loss is data that would go.
type loss struct {
	resource tfstate.Resource
	// entry is its place, if that is narrower than the resource's.
	entry string
	// kind is as in "file system".
	kind, problem string
	// instead says how to keep it.
	instead string
}

// lose reports a loss, and whether the configuration allows it.
func (v *review) lose(l loss) (allowed bool) {
	address := l.resource.Address()
	if l.resource.Module != "" {
		address = l.resource.Instance()
	}
	if l.entry == "" {
		l.entry = v.placeOf(address)
	}
	remedy := fmt.Sprintf("To keep it, %s. To let it go, add `giveUp: [%s]` or set `protect: false`.", l.instead, l.entry)
	if v.settings.Teardown {
		remedy = "To destroy it, set `protect: false` in the configuration, deploy, then destroy."
	}
	allowed = !v.settings.Protect || v.givenUp(l.entry)
	v.findings = append(v.findings, Finding{
		Stack: v.Name, Place: l.entry, Address: address, Problem: l.problem, Remedy: remedy, Loses: l.kind, Allowed: allowed,
	})
	return allowed
}

// some lists the first few of many things.
func some[T any](things []T) string {
	const most = 3
	var names []string
	for _, thing := range things[:min(len(things), most)] {
		names = append(names, fmt.Sprint(thing))
	}
	if len(things) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(things)-most)
	}
	return strings.Join(names, ", ")
}
