package docs_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/manual"
	"github.com/drydock/drydock/test/synth"
)

// test/rehearsal runs them, and cmd/drydock parses drydock's. With -v this lists those that are not run.
func TestEveryCommandIsRunOrExcused(t *testing.T) {
	run := 0
	trials := manual.Trials(t, manual.Lines(t, "."))
	for _, trial := range trials {
		if trial.Scene != manual.NotRun {
			run++
		} else if testing.Verbose() {
			t.Logf("%s: %s: %s", trial.Place, trial.Text, trial.Excuse)
		}
	}
	if t.Logf("%d are run, and %d excused", run, len(trials)-run); run == 0 {
		t.Error("found no command to run")
	}
}

func TestMakeHasTheTargetsAndVariablesThatAreNamed(t *testing.T) {
	makefile, err := os.ReadFile("Makefile")
	synth.Must(t, err)
	eachArgument(t, func(place string, call manual.Call, word string) {
		if call[0] != "make" || strings.HasPrefix(word, "-") {
			return
		}
		pattern := `(?m)^` + regexp.QuoteMeta(word) + `:`
		if variable, _, isSet := strings.Cut(word, "="); isSet {
			pattern = `\$[({]` + regexp.QuoteMeta(variable) + `\b`
		}
		if !regexp.MustCompile(pattern).Match(makefile) {
			t.Errorf("%s: %s: the Makefile does not know %s", place, call, word)
		}
	})
}

func TestTheExamplesThatCommandsNameExist(t *testing.T) {
	example := regexp.MustCompile(`\bexamples/\d[\w./-]*`)
	eachArgument(t, func(place string, call manual.Call, word string) {
		if file := example.FindString(word); file != "" {
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s: %s: %v", place, call, err)
			}
		}
	})
}

func eachArgument(t *testing.T, visit func(place string, call manual.Call, word string)) {
	for _, line := range slices.Concat(manual.Lines(t, "."), manual.Mentions(t, ".")) {
		for _, call := range line.Calls {
			for _, word := range call[1:] {
				visit(line.Place, call, word)
			}
		}
	}
}
