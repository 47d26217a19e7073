package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

func outputCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "output [STACK [NAME]]",
		Short:   "Print the outputs of every stack, those of one, or one value",
		Long:    "Print outputs from the state. One that a module marks as sensitive is shown only if you name it.",
		Example: "  drydock output\n  drydock output network --json\n  drydock output cluster endpoint",
		Args:    cobra.MaximumNArgs(2),
	}
	file := configFlag(cmd)
	reported(cmd, func(names []string) (*outputs, error) {
		p, err := openDeployed(cmd, *file)
		if err != nil {
			return nil, err
		}
		states, err := p.States(cmd.Context())
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(states, func(_ string, state tfstate.State) bool { return !state.Deployed() })
		return chooseOutputs(states, names)
	})
	return cmd
}

// outputs is one value, or those below it by their names.
type outputs struct {
	value json.RawMessage
	below map[string]outputs
}

func chooseOutputs(states map[string]tfstate.State, names []string) (*outputs, error) {
	if len(states) == 0 {
		return nil, errors.New("no stack is deployed; deploy, or set `state` to where a colleague has")
	}
	chosen := outputs{below: map[string]outputs{}}
	for stack, state := range states {
		chosen.below[stack] = outputs{below: map[string]outputs{}}
		for name, value := range state.Outputs {
			if slices.Contains(state.Sensitive, name) && len(names) < 2 {
				value = json.RawMessage(`"(sensitive)"`)
			}
			chosen.below[stack].below[name] = outputs{value: value}
		}
	}
	for i, name := range names {
		next, found := chosen.below[name]
		if !found {
			return nil, fmt.Errorf("there is no %s %q; choose from %s",
				[]string{"deployed stack", "output"}[i], name, strings.Join(slices.Sorted(maps.Keys(chosen.below)), ", "))
		}
		chosen = next
	}
	return &chosen, nil
}

func (o outputs) MarshalJSON() ([]byte, error) {
	if o.below == nil {
		return json.Marshal(o.value)
	}
	return json.Marshal(o.below)
}

func (o outputs) String() string { return o.lines("") }

// lines gives a lone text bare, for a script.
func (o outputs) lines(path string) (text string) {
	if o.below == nil {
		var compact bytes.Buffer
		_ = json.Compact(&compact, o.value) // it came from JSON
		text = compact.String()
		_ = json.Unmarshal(o.value, &text) // any other value stays JSON
		return strings.TrimPrefix(path+" = ", " = ") + text + "\n"
	}
	for _, name := range slices.Sorted(maps.Keys(o.below)) {
		text += o.below[name].lines(strings.TrimPrefix(path+"."+name, "."))
	}
	return text
}
