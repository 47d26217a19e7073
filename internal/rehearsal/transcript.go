package rehearsal

import (
	"fmt"
	"regexp"
	"strings"
)

// transcript is what the cdktf CLI or the engine has printed.
type transcript string

var (
	escapeCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\r`)
	// The CLI follows an address with the construct's path in brackets.
	resourceEvent = regexp.MustCompile(`(\S+)(?: \([^()\n]+\))*: (Creating|Modifying|Destroying|(?:Creation|Modifications|Destruction) complete)\b(?:\.\.\. \[id=([^\]]*)\])?`)
	outcome       = regexp.MustCompile(`(?:Apply|Destroy) complete! Resources: (.*)\.|No changes\.`)
	plannedChange = regexp.MustCompile(`# (\S+ (?:will|must) be .*)|(Changes to Outputs):`)
	errorStart    = regexp.MustCompile(`(?m)^(?:\S+ )?[ │]*Error: `)
	errorResource = regexp.MustCompile(`(?m)^(?:\S+ )?[ │]*with (\S+?)(?: \(\S+\))?,$`)
)

func newTranscript(text string) transcript { return transcript(escapeCode.ReplaceAllString(text, "")) }

func (t transcript) summary() string {
	match := outcome.FindAllStringSubmatch(string(t), -1)
	if len(match) == 0 {
		return ""
	}
	if counts := match[len(match)-1][1]; counts != "" {
		return counts
	}
	return "no changes"
}

// underWay returns, by address, the id of each resource that is being worked on. One that is being created has none yet.
func (t transcript) underWay() map[string]string {
	ids := map[string]string{}
	for _, event := range resourceEvent.FindAllStringSubmatch(string(t), -1) {
		if ids[event[1]] = event[3]; strings.HasSuffix(event[2], "complete") {
			delete(ids, event[1])
		}
	}
	return ids
}

// progress counts the resources that are done, and names one that is not.
func (t transcript) progress() string {
	events := resourceEvent.FindAllStringSubmatch(string(t), -1)
	done := map[string]bool{}
	for _, event := range events {
		if strings.HasSuffix(event[2], "complete") {
			done[event[1]] = true
		}
	}
	for _, event := range events {
		if !done[event[1]] {
			return fmt.Sprintf("%d done, waiting for %s", len(done), event[1])
		}
	}
	return fmt.Sprintf("%d done", len(done))
}

// problems says why a step failed: its errors with their resources, or else
// the changes of a plan that should have none, or else its last lines.
func (t transcript) problems() []string {
	var problems []string
	for _, block := range errorStart.Split(string(t), -1)[1:] {
		block, _, _ = strings.Cut(block, "╵")
		problem := gist(block)
		if match := errorResource.FindStringSubmatch(block); match != nil {
			problem = match[1] + ": " + problem
		}
		problems = append(problems, problem)
	}
	if len(problems) > 0 {
		return problems
	}
	if !outcome.MatchString(string(t)) {
		for _, change := range plannedChange.FindAllStringSubmatch(string(t), -1) {
			problems = append(problems, change[1]+change[2])
		}
	}
	if len(problems) > 0 {
		return problems
	}
	lines := strings.Split(strings.TrimSpace(string(t)), "\n")
	return lines[max(0, len(lines)-5):]
}

// sourceQuote matches the lines of an error that point into cdk.tf.json, and the CLI's closing words.
var sourceQuote = regexp.MustCompile(`(?m)^[ │]*(?:with \S+(?: \(\S+\))?,$|on cdk\.tf\.json .*(?:\n[ │]*\d+: .*)*)|(?s)\n\d+ Stacks? deploying.*|Invoking Terraform CLI.*`)

// gist puts an error's words on one line of limited length.
func gist(block string) string {
	const longest = 1000
	text := []rune(strings.Join(strings.Fields(strings.ReplaceAll(sourceQuote.ReplaceAllString(block, ""), "│", "")), " "))
	if len(text) > longest {
		return string(text[:longest/2]) + " ... " + string(text[len(text)-longest/2:])
	}
	return string(text)
}
