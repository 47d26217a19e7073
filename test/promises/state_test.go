package promises_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/synth"
)

// stateOf lists what an output's state depends on, and says of a line whether a moved block leads from it to a resource.
func stateOf(t *testing.T, dir string) (lines []string, moved func(string) bool) {
	model, err := tfmodel.Load(dir)
	synth.Must(t, err)
	moves := map[string]string{}
	for _, stack := range model.Stacks {
		lines = append(lines, stack.Name+" state "+stack.StatePath())
		for _, resource := range stack.Resources() {
			lines = append(lines, stack.Name+" "+resource.Address())
		}
		for from, to := range stack.Moves() {
			moves[stack.Name+" "+from] = stack.Name + " " + to
		}
	}
	for _, output := range model.Of("output") {
		lines = append(lines, output.Stack.Name+" "+output.Address())
	}
	return lines, func(line string) bool {
		for range len(moves) {
			if line = moves[line]; slices.Contains(lines, line) {
				return true
			}
		}
		return false
	}
}

func TestAddresses(t *testing.T) {
	promised, err := os.ReadDir("testdata/addresses")
	if err != nil && !*golden.Update {
		t.Fatal(err)
	}
	for _, file := range promised {
		if !slices.Contains(synth.Examples(t), strings.TrimSuffix(file.Name(), ".txt")) {
			t.Errorf("the example of %s is gone", file.Name())
		}
	}
	for _, name := range synth.Examples(t) {
		lines, moved := stateOf(t, synth.Example(t, name).Dir)
		golden.Promised(t, "testdata/addresses/"+name+".txt", lines, moved)
	}
}

func TestOnlyAMoveToAResourceExcusesAnAddress(t *testing.T) {
	dir := synth.Platform(t, "{name: demo, region: us-west-2, network: {zones: [us-west-2a]}}").Dir
	synth.Must(t, mistakes.Mistake{Break: func(o *mistakes.Output) {
		o.SetInStack("network", "moved", `[{"from": "aws_vpc.first", "to": "aws_vpc.second"}, {"from": "aws_vpc.lost", "to": "aws_vpc.nowhere"},
			{"from": "aws_vpc.second", "to": "`+o.Address("network/aws_vpc.*")+`"}]`)
	}}.Apply(dir))
	if _, moved := stateOf(t, dir); !moved("network aws_vpc.first") || moved("network aws_vpc.lost") || moved("network aws_vpc.other") {
		t.Error("the moves were misread")
	}
}

func TestMakeTargetsAndRuleIDs(t *testing.T) {
	makefile, err := os.ReadFile(synth.Root("Makefile"))
	synth.Must(t, err)
	var names []string
	for _, target := range regexp.MustCompile(`(?m)^([a-z][a-z-]*):`).FindAllSubmatch(makefile, -1) {
		names = append(names, "make "+string(target[1]))
	}
	for _, rule := range preflight.Rules() {
		names = append(names, "rule "+rule.ID)
	}
	golden.Promised(t, "testdata/names.txt", names, nil)
}
