package manual

import (
	"cmp"
	"regexp"
	"slices"
	"testing"
)

// Scene is where and when a documented command is run. The scenes follow each other in this order.
type Scene int

const (
	// InProject is a scratch project that has the files which the pages name, and no account.
	InProject Scene = iota
	// InEmptyFolder is a new folder for each command.
	InEmptyFolder
	// InCheckout is this repository.
	InCheckout
	// Rehearsing is the scratch project with a platform that is only a network, since each command rehearses it anew.
	Rehearsing
	// BeforeDeploy is the first scene on the local services that stand in for AWS.
	BeforeDeploy
	// Deploying builds the platform there.
	Deploying
	// Deployed has the platform up.
	Deployed
	// DestroyingAStack takes a part of it down.
	DestroyingAStack
	// Destroying takes the rest down.
	Destroying
	// Destroyed has an empty account again.
	Destroyed
	// NotRun is for the commands that have an excuse.
	NotRun
)

// Trial is a line, and what the table says of it.
type Trial struct {
	Line
	Scene Scene
	// Excuse says why it is NotRun.
	Excuse string
}

// Trials returns each line once, by scene and then in the order of the pages. It reports a command that the table lacks.
func Trials(t testing.TB, lines []Line) (trials []Trial) {
	t.Helper()
	seen := map[string]bool{}
	for _, line := range lines {
		if !seen[line.Text] {
			seen[line.Text] = true
			trials = append(trials, trialOf(t, line))
		}
	}
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Compare(a.Scene, b.Scene) })
	return trials
}

// trialOf gives a line the latest scene that any of its calls needs.
func trialOf(t testing.TB, line Line) Trial {
	t.Helper()
	if len(line.Calls) == 0 {
		return Trial{line, NotRun, preparesTheShell}
	}
	trial := Trial{Line: line}
	for _, call := range line.Calls {
		i := slices.IndexFunc(table, func(r row) bool { return r.pattern.MatchString(call.String()) })
		if i < 0 {
			t.Errorf("%s: `%s` is neither run nor excused; add a row for it to test/manual/table.go", line.Place, call)
		} else if table[i].scene > trial.Scene {
			trial.Scene, trial.Excuse = table[i].scene, table[i].excuse
		}
	}
	return trial
}

type row struct {
	pattern *regexp.Regexp
	scene   Scene
	excuse  string
}

func run(scene Scene, pattern string) row {
	return row{pattern: regexp.MustCompile(`^(?:` + pattern + `)(?: |$)`), scene: scene}
}

func excuse(reason, pattern string) row {
	r := run(NotRun, pattern)
	r.excuse = reason
	return r
}
