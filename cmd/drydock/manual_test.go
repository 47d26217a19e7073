package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/drydock/drydock/test/manual"
	"github.com/drydock/drydock/test/synth"
)

func TestDocumentedCommandLinesAreUnderstood(t *testing.T) {
	lines := manual.Lines(t, synth.Root())
	for _, cmd := range append(rootCommand().Commands(), rootCommand()) {
		lines = append(lines, manual.Split(t, manual.Excerpt{Place: "the help of " + cmd.Name(), Text: cmd.Example})...)
	}
	t.Chdir(t.TempDir())
	eachDrydockCall(t, lines, understandLine)
}

func TestCommandsInSentencesExist(t *testing.T) {
	eachDrydockCall(t, manual.Mentions(t, synth.Root()), understandMention)
}

func eachDrydockCall(t *testing.T, lines []manual.Line, understand func(args []string) error) {
	calls := 0
	for _, line := range lines {
		for _, call := range line.Calls {
			if call[0] != "drydock" {
				continue
			}
			calls++
			if err := understand(call[1:]); err != nil {
				t.Errorf("%s: %s: %v", line.Place, call, err)
			}
		}
	}
	if t.Log(calls, "calls"); calls == 0 {
		t.Error("found no call of drydock")
	}
}

// understandLine does all that cobra does before it runs a command.
func understandLine(args []string) error {
	cmd, err := parse(args)
	if err != nil || cmd.Flags().Changed("help") {
		return err
	}
	operands := cmd.Flags().Args()
	// A rehearsal's folders must exist.
	for _, operand := range operands {
		if filepath.IsLocal(operand) {
			err = errors.Join(err, os.MkdirAll(operand, 0o700))
		}
	}
	return errors.Join(err, cmd.ValidateArgs(operands), cobra.OnlyValidArgs(cmd, operands), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

var standsForAWord = regexp.MustCompile(`^([A-Z]+|\.\.\.)$`)

// understandMention allows what a sentence leaves out: arguments, and the last flag's value.
func understandMention(args []string) error {
	if standsForAWord.MatchString(args[0]) {
		args = args[1:]
	}
	cmd, err := parse(args)
	if _, lacksValue := errors.AsType[*pflag.ValueRequiredError](err); err != nil && !lacksValue {
		return err
	}
	if operands := slices.DeleteFunc(cmd.Flags().Args(), standsForAWord.MatchString); cmd.HasSubCommands() && len(operands) > 0 {
		return fmt.Errorf("%s has no command %s", cmd.CommandPath(), strings.Join(operands, " "))
	}
	return nil
}

func parse(args []string) (*cobra.Command, error) {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd(args...)
	cmd, rest, err := root.Find(args)
	if err != nil {
		return nil, err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	return cmd, cmd.ParseFlags(rest)
}
