//go:build engine

package terraform_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/test/synth"
)

func withBuiltProgram(t *testing.T) *folder {
	t.Helper()
	program, err := built()
	synth.Must(t, err)
	f := platform(t)
	f.env = []string{"DRYDOCK_BIN=" + program}
	return f
}

func TestTheHookFailsACommitThatHasAMistake(t *testing.T) {
	var hooks []struct {
		Entry, Files string
		Args         []string
	}
	content, err := os.ReadFile(synth.Root(".pre-commit-hooks.yaml"))
	synth.Must(t, err)
	synth.Must(t, yaml.Unmarshal(content, &hooks))
	hook, f := hooks[0], withBuiltProgram(t)
	if files := regexp.MustCompile(hook.Files); !files.MatchString("eks/main.tf") || !files.MatchString("prod.tfvars") || files.MatchString("README.md") {
		t.Errorf("%s picks the wrong files", hook.Files)
	}
	f.mustRun(synth.Root(hook.Entry), hook.Args...)
	printed, _, status := f.write("more.auto.tfvars", "nat = false").run(synth.Root(hook.Entry), hook.Args...)
	if status != 1 || !strings.Contains(printed, "node-registry-unreachable") {
		t.Errorf("it ends with %d:\n%s", status, printed)
	}
}

func TestTheActionWritesSARIFAndFails(t *testing.T) {
	f := withBuiltProgram(t).write("no nat; $(true).tfvars", "nat = false")
	f.env = append(f.env, "INPUT_PATHS=.\n", "INPUT_VAR_FILES=no nat; $(true).tfvars", "INPUT_SARIF=found.sarif")
	printed, _, status := f.run(synth.Root("scripts", "action.sh"))
	if status != 1 || !strings.Contains(printed, "error node-registry-unreachable") || !strings.Contains(f.read("found.sarif"), `"ruleId": "node-registry-unreachable"`) {
		t.Errorf("it ends with %d:\n%s", status, printed)
	}
}
