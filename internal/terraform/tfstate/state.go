// Package tfstate reads Terraform's state, from a folder or from S3, without the engine.
package tfstate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// State is what a stack holds. The zero value is that of a stack that was never deployed.
type State struct {
	// Lineage is the same in every version of one state, and Serial counts those versions.
	Lineage string
	Serial  int
	Outputs map[string]json.RawMessage
	// Sensitive names the outputs that are marked so.
	Sensitive []string
	// Resources are the managed ones, and Data the data sources.
	Resources, Data []Resource
	// InModules are the managed resources of child modules.
	InModules []Resource
}

// Resource is one instance of a resource.
type Resource struct {
	Module, Type, Name string
	Key                json.RawMessage `json:"index_key"`
	Attributes         json.RawMessage
	// Dependencies are the addresses that it followed when it was last applied.
	Dependencies []string
}

// Address is the address of the resource's block.
func (r Resource) Address() string { return r.Type + "." + r.Name }

// Instance is the resource's whole address, with its module and its key.
func (r Resource) Instance() string {
	address := strings.TrimPrefix(r.Module+"."+r.Address(), ".")
	if r.Key != nil {
		return address + "[" + string(r.Key) + "]"
	}
	return address
}

// Text returns an attribute that is text, a number or a truth, or else "".
func (r Resource) Text(attribute string) string {
	raw := Decode[map[string]json.RawMessage](r)[attribute]
	var text string
	if json.Unmarshal(raw, &text) != nil && !bytes.ContainsAny(raw, "{[") {
		return string(raw)
	}
	return text
}

// Decode reads a resource's attributes. Those that are of another type than T expects stay empty.
func Decode[T any](r Resource) (attributes T) {
	_ = json.Unmarshal(r.Attributes, &attributes)
	return attributes
}

// Of returns the managed resources of the given types.
func (s State) Of(types ...string) []Resource {
	return slices.DeleteFunc(slices.Clone(s.Resources), func(r Resource) bool { return !slices.Contains(types, r.Type) })
}

// Has reports whether a managed resource has the address.
func (s State) Has(address string) bool {
	return slices.ContainsFunc(s.Resources, func(r Resource) bool { return r.Address() == address })
}

// Holds reports whether there is anything to destroy.
func (s State) Holds() bool { return len(s.Resources)+len(s.InModules) > 0 }

// Deployed reports whether a later stack has anything to read or to stand on.
func (s State) Deployed() bool { return len(s.Outputs) > 0 || s.Holds() }

// Output returns an output that is text, or else "".
func (s State) Output(name string) (text string) {
	_ = json.Unmarshal(s.Outputs[name], &text)
	return text
}

// Parse reads a state file. An empty one, which the engine makes when it takes its lock, holds nothing.
func Parse(text []byte) (State, error) {
	state := State{Outputs: map[string]json.RawMessage{}}
	if len(bytes.TrimSpace(text)) == 0 {
		return state, nil
	}
	var file struct {
		Lineage       string
		Serial        int
		EncryptedData json.RawMessage `json:"encrypted_data"`
		Outputs       map[string]struct {
			Value     json.RawMessage
			Sensitive bool
		}
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []Resource
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return state, fmt.Errorf("it is cut short or damaged (%w)", err)
	}
	if file.EncryptedData != nil {
		return state, errors.New("OpenTofu has encrypted it")
	}
	state.Lineage, state.Serial = file.Lineage, file.Serial
	for name, output := range file.Outputs {
		if state.Outputs[name] = output.Value; output.Sensitive {
			state.Sensitive = append(state.Sensitive, name)
		}
	}
	for _, block := range file.Resources {
		for _, instance := range block.Instances {
			instance.Module, instance.Type, instance.Name = block.Module, block.Type, block.Name
			switch managed := block.Mode == "managed"; {
			case managed && block.Module != "":
				state.InModules = append(state.InModules, instance)
			case managed:
				state.Resources = append(state.Resources, instance)
			case block.Module == "":
				state.Data = append(state.Data, instance)
			}
		}
	}
	return state, nil
}
