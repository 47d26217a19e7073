// Package engine runs Terraform or OpenTofu, and reads their -json output.
package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Event is one line of -json output.
type Event struct {
	Type    string `json:"type"`
	Message string `json:"@message"`
	Hook    struct {
		Resource struct{ Addr string }
		Action   string
		ID       string `json:"id_value"`
	} `json:"hook"`
	Diagnostic Diagnostic `json:"diagnostic"`
	Changes    struct {
		Add, Change, Import, Remove int
		Operation                   string
	} `json:"changes"`
	Outputs map[string]struct {
		Value json.RawMessage
		// Action is set in a plan.
		Action string
	} `json:"outputs"`
}

// The types of events.
const (
	applyStart        = "apply_start"
	applyComplete     = "apply_complete"
	applyErrored      = "apply_errored"
	plannedChange     = "planned_change"
	changeSummary     = "change_summary"
	diagnostic        = "diagnostic"
	outputs           = "outputs"
	provisionProgress = "provision_progress"
	// plainText is a line that is not JSON, such as a crash's.
	plainText = "text"
)

// Diagnostic is an error or a warning. Its quotation of the source is left out, since that may hold a chart's values.
type Diagnostic struct {
	Severity, Summary, Detail, Address string
	Range                              struct {
		Filename string
		Start    struct{ Line int }
	}
}

func (d Diagnostic) String() string {
	parts := slices.DeleteFunc([]string{d.Address, d.Summary, strings.TrimSpace(d.Detail)}, func(part string) bool { return part == "" })
	return strings.Join(parts, ": ")
}

func parseEvent(line []byte) (event Event) {
	if json.Unmarshal(line, &event) != nil || event.Type == "" {
		return Event{Type: plainText, Message: strings.TrimSpace(string(line))}
	}
	return event
}

// Routine reports whether a count of resources tells people as much as the event does.
func (e Event) Routine() bool {
	return !slices.Contains([]string{diagnostic, outputs, provisionProgress, plainText}, e.Type)
}

// Lines says what happened, for people. Errors are left to the Failure that ends the run.
func (e Event) Lines() []string {
	switch {
	case e.Type == "version", e.Type == plannedChange, e.Diagnostic.Severity == "error", e.Type == plainText && e.Message == "":
		return nil
	case e.Type == diagnostic:
		return strings.Split("warning: "+e.Diagnostic.String(), "\n")
	case e.Type == outputs:
		return e.outputLines()
	default:
		return []string{e.Message}
	}
}

func (e Event) outputLines() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(e.Outputs)) {
		value := e.Outputs[name].Value // which a sensitive one lacks
		text := string(value)
		_ = json.Unmarshal(value, &text) // any other value stays JSON
		if value != nil {
			lines = append(lines, fmt.Sprintf("%s = %s", name, text))
		}
	}
	return lines
}
