package evaluate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/sys/process"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/internal/terraform/standin"
)

// mostRounds bounds how often an apply is tried again, each time with more expressions excused.
const mostRounds = 8

// engineEnv passes on nothing that holds a credential or sends the engine elsewhere.
func engineEnv(cliConfig string) []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains([]string{"PATH", "HOME", "TMPDIR"}, name) && !strings.HasPrefix(name, "TF_VAR_")
	})
	return append(kept, "TF_CLI_CONFIG_FILE="+cliConfig, "CHECKPOINT_DISABLE=1")
}

// apply runs the copy against the stand-ins. A plan would leave unknown every text that holds a computed attribute.
func (s *session) apply(ctx context.Context, code *rootmodule.Copy, scratch string, providers *standin.Providers) (*state, error) {
	stateFile, cliConfig := filepath.Join(scratch, "state.json"), filepath.Join(scratch, "empty.tfrc")
	variables, err := s.variableFlags(code, scratch)
	if err = errors.Join(err, os.WriteFile(cliConfig, nil, 0o600)); err != nil {
		return nil, err
	}
	arguments := append([]string{"apply", "-json", "-auto-approve", "-input=false", "-lock=false", "-backup=-", "-state=" + stateFile}, variables...)
	forget := s.ledger.Mark()
	for round := 1; ; round++ {
		var printed bytes.Buffer
		cmd := exec.Command(s.Engine, arguments...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = code.Dir(), append(engineEnv(cliConfig), providers.Variable(), "GOGC=400", "TF_WORKSPACE="+workspaceOf(code)), &printed, &printed
		err := process.Run(ctx, cmd)
		if err == nil {
			return readState(stateFile)
		}
		problems := errorsIn(printed.Bytes())
		if ctx.Err() != nil || len(problems) == 0 {
			return nil, fmt.Errorf("the engine cannot evaluate %s: %w\n%s", code.Root.Folder.Shown, err, lastLines(printed.String()))
		}
		if left := s.excuse(code, problems); len(left) > 0 {
			return nil, s.refusal(code, left)
		} else if round == mostRounds {
			return nil, s.refusal(code, problems)
		}
		forget()
		_ = os.Remove(stateFile) // which a failed plan has not written
	}
}

// workspaceOf returns the one that the user has selected, since code may choose its settings by that name.
func workspaceOf(code *rootmodule.Copy) string {
	selected, _ := os.ReadFile(filepath.Join(code.Original, ".terraform", "environment")) // there is none for the default
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)))
}

func lastLines(text string) string {
	const count = 5
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

func errorsIn(printed []byte) (problems []tfjson.Diagnostic) {
	for line := range bytes.Lines(printed) {
		var event struct{ Diagnostic tfjson.Diagnostic }
		if json.Unmarshal(line, &event) == nil && event.Diagnostic.Severity == tfjson.DiagnosticSeverityError {
			problems = append(problems, event.Diagnostic)
		}
	}
	return problems
}

// refusal gives the engine's errors at the user's lines.
func (s *session) refusal(code *rootmodule.Copy, problems []tfjson.Diagnostic) error {
	var lines []string
	for _, problem := range problems {
		if line := sentenceOf(code, problem); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return fmt.Errorf("%s\nThe engine cannot evaluate %s with %s, so no rule has run.\n"+
		"Mend the above, give variables with --var or --var-file, or pin the providers that the code was written for",
		strings.Join(lines, "\n"), code.Root.Folder.Shown, cmp.Or(strings.Join(s.providers, ", "), "no provider"))
}

func sentenceOf(code *rootmodule.Copy, problem tfjson.Diagnostic) string {
	sentence := strings.TrimSuffix(problem.Summary+": "+strings.Join(strings.Fields(problem.Detail), " "), ": ")
	sentence = standin.Unknowns.ReplaceAllString(strings.ReplaceAll(sentence, code.Into, ""), "(unknown)")
	if problem.Range == nil {
		return sentence
	}
	return code.PlaceOf(problem.Range.Filename, problem.Range.Start.Line).String() + ": " + sentence
}
