package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Progress is what the events of one run have said so far.
type Progress struct {
	// Done counts the resources that have been created, changed or destroyed. A replacement counts twice.
	Done int
	// InFlight holds, by address, the id of each resource that is being worked on. One that is being created has none yet.
	InFlight map[string]string
	// Summary counts the changes, once the run has ended well.
	Summary string

	errors  []Diagnostic
	planned []string
	text    []string
}

func (p *Progress) take(event Event) {
	address, reads := event.Hook.Resource.Addr, event.Hook.Action == "read"
	switch {
	case event.Type == applyStart && !reads:
		if p.InFlight == nil {
			p.InFlight = map[string]string{}
		}
		p.InFlight[address] = event.Hook.ID
	case event.Type == applyComplete && !reads:
		p.Done++
		delete(p.InFlight, address)
	case event.Type == applyErrored:
		delete(p.InFlight, address)
	case event.Type == plannedChange:
		p.planned = append(p.planned, event.Message)
	case event.Type == changeSummary:
		p.Summary = summaryOf(event)
	case event.Type == outputs:
		for _, name := range slices.Sorted(maps.Keys(event.Outputs)) {
			if action := event.Outputs[name].Action; action != "" && action != "noop" {
				p.planned = append(p.planned, "output "+name+": Plan to "+action)
			}
		}
	case event.Diagnostic.Severity == "error":
		p.errors = append(p.errors, event.Diagnostic)
	case event.Type == plainText && event.Message != "":
		p.text = append(p.text, event.Message)
	}
}

const noChanges = "no changes"

func summaryOf(event Event) string {
	changes := event.Changes
	if changes.Add+changes.Change+changes.Import+changes.Remove == 0 {
		return noChanges
	}
	summary := fmt.Sprintf("%d added, %d changed, %d destroyed", changes.Add, changes.Change, changes.Remove)
	if changes.Import > 0 {
		return fmt.Sprintf("%d imported, %s", changes.Import, summary)
	}
	return summary
}

// Changes reports whether a plan would change any resource.
func (p *Progress) Changes() bool { return p.Summary != noChanges }

// String counts the resources that are done, and names those in flight.
func (p *Progress) String() string {
	if len(p.InFlight) == 0 {
		return fmt.Sprintf("%d done", p.Done)
	}
	first := slices.Min(slices.Collect(maps.Keys(p.InFlight)))
	if len(p.InFlight) > 1 {
		first += ", ..."
	}
	return fmt.Sprintf("%d done, %d in flight: %s", p.Done, len(p.InFlight), first)
}

// Failure is a run that did not end well.
type Failure struct {
	Diagnostics []Diagnostic
	// otherwise is what there is to tell without one: the changes of a plan that should have none, or a crash's last lines.
	otherwise []string
	exit      error
}

func (p *Progress) failure(exit error) *Failure {
	const lastLines = 5
	f := &Failure{Diagnostics: p.errors, otherwise: p.text[max(0, len(p.text)-lastLines):], exit: exit}
	if len(f.otherwise) == 0 && p.Summary != "" {
		f.otherwise = p.planned
	}
	return f
}

// Error gives each problem, indented.
func (f *Failure) Error() string {
	var problems []string
	for _, d := range f.Diagnostics {
		problems = append(problems, d.String())
	}
	if len(problems) == 0 {
		problems = append(slices.Clone(f.otherwise), "the engine ended with "+f.exit.Error())
	}
	for i, problem := range problems {
		problems[i] = "  " + strings.ReplaceAll(strings.ReplaceAll(problem, "\n\n", "\n"), "\n", "\n    ")
	}
	return strings.Join(problems, "\n")
}
