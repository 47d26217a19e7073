package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/terraform/engine"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Problem is one reason why a rehearsal did not pass.
type Problem struct {
	Address string `json:"address,omitempty"`
	rootmodule.Location
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
	// Gap says that the rehearsal lacks something, and not that the code is wrong.
	Gap bool `json:"gap"`
}

func (p Problem) String() string {
	var heading []string
	if p.File != "" {
		heading = append(heading, p.Place.String())
	}
	if p.Address != "" {
		heading = append(heading, p.Address)
	}
	lines, label := []string{strings.Join(heading, ": ")}, "cause: "
	for _, call := range slices.Backward(p.Calls) {
		lines = append(lines, "  called from "+call.String())
	}
	if p.Gap {
		label = "a limit of the rehearsal: "
	}
	lines = append(lines, "  "+label+strings.ReplaceAll(p.Cause, "\n", "\n    "), "  remedy: "+p.Remedy)
	return strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
}

// Problems is an error that holds at least one.
type Problems []Problem

// Err returns nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

// OnlyGaps reports whether there are problems, and none of them is known to be the code's.
func (ps Problems) OnlyGaps() bool {
	return len(ps) > 0 && !slices.ContainsFunc(ps, func(p Problem) bool { return !p.Gap })
}

func (ps Problems) Error() string {
	var texts []string
	for _, problem := range ps {
		texts = append(texts, problem.String())
	}
	if ps.OnlyGaps() {
		texts = append(texts, "No mistake was found in your code, but Drydock cannot judge all of it.")
	}
	return strings.Join(texts, "\n\n")
}

// hiddenFile matches the lack of a file that the user may well have, outside the copy.
var hiddenFile = regexp.MustCompile(`no file exists at "[/~]`)

// Blame describes a problem with the resource at an address.
func (r *Root) Blame(address, cause string) Problem {
	p := Problem{Address: address, Cause: strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(cause), "\n\n", "\n"), r.Into, "")}
	p.Location, _ = r.Locate(address) // one that is not found has no place
	p.Remedy, p.Gap = remedyFor(rootmodule.ParseAddress(address), p.Cause)
	p.Gap = p.Gap || hiddenFile.MatchString(p.Cause)
	return p
}

// Explain turns a failure of the engine into Problems. It returns any other error as it is.
func (r *Root) Explain(err error) error {
	failure, failed := errors.AsType[*engine.Failure](err)
	if !failed {
		return err
	}
	var problems Problems
	for _, d := range failure.Diagnostics {
		var at rootmodule.Place
		if d.Range.Filename != "" {
			at = r.PlaceOf(d.Range.Filename, d.Range.Start.Line)
		}
		// The engine gives no address for a fault in an expression.
		p := r.Blame(cmp.Or(d.Address, r.AddressAt(at)), strings.TrimSuffix(fmt.Sprintf("%s: %s", d.Summary, d.Detail), ": "))
		p.Place = cmp.Or(at, p.Place)
		if !slices.ContainsFunc(problems, func(other Problem) bool { return other.String() == p.String() }) {
			problems = append(problems, p)
		}
	}
	if len(problems) == 0 {
		return Problems{{Cause: strings.TrimSpace(failure.Error()), Remedy: seeLogs, Gap: true}}
	}
	return problems
}
