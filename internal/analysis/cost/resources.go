package cost

import (
	"encoding/json"
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Stack is the resources of one, as a state has them.
type Stack struct {
	Name      string
	Resources []tfstate.Resource
	// Modules says that it calls Terraform modules, whose resources are not priced.
	Modules bool
}

// Deployed returns a stack as its state has it.
func Deployed(name string, state tfstate.State) Stack {
	return Stack{Name: name, Resources: state.Resources, Modules: len(state.InModules) > 0}
}

// Wanted gives synthesized stacks the form of their states. What only an apply can know stays a marker, which is equal wherever it is used.
func Wanted(model *tfmodel.Model) (stacks []Stack) {
	for _, stack := range model.Stacks {
		s := Stack{Name: stack.Name, Modules: slices.ContainsFunc(model.Of(tfmodel.Module), func(b *tfmodel.Block) bool { return b.Stack == stack })}
		for _, b := range stack.Resources() {
			s.Resources = append(s.Resources, tfstate.Resource{Type: b.Type, Name: b.Name, Attributes: encoded(attributesOf(b))})
		}
		stacks = append(stacks, s)
	}
	return stacks
}

func attributesOf(b *tfmodel.Block) map[string]json.RawMessage {
	attributes := map[string]json.RawMessage{"id": encoded(b.Attribute("id"))}
	for _, argument := range b.Arguments() {
		attributes[argument] = encoded(b.Get(argument))
	}
	if b.Get("subnet_ids").WhollyUnknown() { // an endpoint takes those that have its service, which is mostly all
		var ids []tfmodel.Value
		for _, used := range b.Uses() {
			if used.Type == "aws_subnet" {
				ids = append(ids, used.Attribute("id"))
			}
		}
		attributes["subnet_ids"] = encoded(ids)
	}
	return attributes
}

func encoded[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value) // the model's values always encode
	return text
}

// blocks are nested blocks, of which a configuration may give one bare.
type blocks[T any] []T

func (b *blocks[T]) UnmarshalJSON(text []byte) error {
	if text[0] == '{' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	_ = json.Unmarshal(text, (*[]T)(b)) // what is of another type stays empty, as in tfstate.Decode
	return nil
}

func (b blocks[T]) first() (block T) {
	if len(b) > 0 {
		return b[0]
	}
	return block
}
