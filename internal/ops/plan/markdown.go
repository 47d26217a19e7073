package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/ops/guard"
)

// Comment is a plan for a pull request.
type Comment struct {
	Platform string
	Summary  Summary
	Findings guard.Findings
	// Cost holds sentences, and Warnings those of validation and preflight.
	Cost, Warnings []string
	// Refusal is Drydock's own word on why the plan is not safe. The engine's is never passed here, since it may quote a value.
	Refusal string
	// Failed says that the plan did not reach its end.
	Failed bool
}

// longestComment leaves room within GitHub's 65,536 characters.
const longestComment = 60000

// String gives losses first, then changes, cost and findings. Of values it shows only sizes and versions, since a secret can be in any other.
func (c Comment) String() string {
	var text strings.Builder
	section := func(heading, body string) {
		if body = strings.TrimSpace(body); body != "" {
			fmt.Fprintf(&text, "\n### %s\n\n%s\n", heading, body)
		}
	}
	fmt.Fprintf(&text, "## Plan of %s\n", c.Platform)
	if c.Failed {
		text.WriteString("\n**The plan failed, so this is not all.** The log of its run says why.\n")
	}
	section("Losses", fenced(c.losses(), longestComment/6))
	section("Changes", c.changes())
	section("Cost", fenced(c.Cost, longestComment/12))
	section("Findings", fenced(c.findings(), longestComment/4))
	return text.String()
}

func (c Comment) losses() []string {
	losses := c.Summary.Losses()
	for _, finding := range c.Findings {
		planned := slices.ContainsFunc(c.Summary, func(s Stack) bool {
			return s.Name == finding.Stack && slices.ContainsFunc(s.Changes, func(change Change) bool { return change.Address == finding.Address })
		})
		if finding.Loses != "" && !planned {
			losses = append(losses, finding.Place+": "+finding.Problem)
		}
	}
	return losses
}

func (c Comment) changes() string {
	if len(c.Summary) == 0 {
		return ""
	}
	table := "| stack | changes |\n|---|---|\n"
	var lines []string
	for _, s := range c.Summary {
		table += fmt.Sprintf("| `%s` | %s |\n", s.Name, s.Heading())
	}
	for _, action := range []Action{Destroy, Replace, Forget, Update, Import, Create} { // so that what is cut matters least
		for _, s := range c.Summary {
			for _, change := range s.with(action) {
				lines = append(lines, fmt.Sprintf("%-8s %s (%s)%s", action, change.Place, change.Address, change.remarks()))
				for _, attribute := range change.Attributes {
					lines = append(lines, fmt.Sprintf("%11s%s", "", attribute.safe()))
				}
			}
		}
	}
	return table + "\n" + fenced(lines, longestComment/2)
}

func (c Comment) findings() []string {
	return slices.DeleteFunc(append([]string{c.Refusal}, c.Warnings...), func(line string) bool { return line == "" })
}

// sizesAndVersions end the names of the attributes whose values a review needs, and that hold no secret.
var sizesAndVersions = []string{"_size", "_capacity", "version", "instance_type", "instance_types", "capacity_type", "ami_type", "retention_in_days"}

func (a Attribute) safe() string {
	if !strings.Contains(a.Name, "tags") && slices.ContainsFunc(sizesAndVersions, func(ending string) bool { return strings.HasSuffix(a.Name, ending) }) {
		return a.String()
	}
	return a.Name + " changes"
}

// fenced makes a block of code, in which users' text stays text, and cuts it to a length.
func fenced(lines []string, longest int) string {
	if len(lines) == 0 {
		return ""
	}
	var body strings.Builder
	for i, line := range lines {
		if body.Len()+len(line) > longest {
			fmt.Fprintf(&body, "and %d more lines, which `drydock plan` shows\n", len(lines)-i)
			break
		}
		body.WriteString(line + "\n")
	}
	fence := "```"
	for strings.Contains(body.String(), fence) {
		fence += "`"
	}
	return fence + "text\n" + body.String() + fence
}
