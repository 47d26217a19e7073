package tfmodel

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Block is a resource, a data source, a module or a provider.
type Block struct {
	Stack      *Stack
	Type, Name string
	// Imported is set if an import block says that it exists already.
	Imported bool

	// instance is nil unless the block is of an Evaluation.
	instance *Instance
	managed  bool
	body     jsonObject
	values   map[string]Value
	uses     []*Block
	awaits   map[*Block]bool
}

// Address is the block's address in its stack.
func (b *Block) Address() string {
	if b.instance != nil {
		return b.instance.Address
	}
	return b.Type + "." + b.Name
}

// Path is the construct path, or for a block that has none its stack and address. A lone root module goes unnamed.
func (b *Block) Path() string {
	if b.instance != nil && len(b.Stack.model.Stacks) == 1 {
		return b.Address()
	}
	path, _ := object(object(b.body["//"])["metadata"])["path"].(string)
	return cmp.Or(path, b.Stack.Name+"/"+b.Address())
}

// String is the Path.
func (b *Block) String() string { return b.Path() }

// File is the one that declares the block.
func (b *Block) File() string {
	if b.instance != nil {
		return b.instance.File
	}
	return b.Stack.File
}

// CalledFrom is the place of the root module's call that leads to the block, or "".
func (b *Block) CalledFrom() string {
	if b.instance != nil {
		return b.instance.CalledFrom
	}
	return ""
}

// Evaluated reports whether the block is an instance of a root module, whose File a person wrote.
func (b *Block) Evaluated() bool { return b.instance != nil }

// Line is where the block begins in its File.
func (b *Block) Line() int {
	if b.instance != nil {
		return b.instance.Line
	}
	offset := 0
	for _, key := range []string{strings.TrimPrefix(b.Type, "data."), b.Name} {
		offset += max(bytes.Index(b.Stack.content[offset:], []byte(strconv.Quote(key)+": {")), 0)
	}
	return bytes.Count(b.Stack.content[:offset], []byte("\n")) + 1
}

// Get evaluates an argument, and descends as Value.Get does. Of a nil block, everything is absent.
func (b *Block) Get(name string, path ...string) Value {
	if b == nil {
		return Value{}
	}
	value, evaluated := b.values[name]
	if !evaluated {
		value = b.Stack.model.unknownOf(unknown{block: b, attribute: name, unevaluated: true})
		b.values[name] = value // which ends a cycle
		if _, dynamic := object(b.body["dynamic"])[name]; !dynamic {
			value = b.evaluate(b.body[name])
		}
		if value.Is("") {
			value = Value{} // which is how modules leave an argument out, and how providers take it
		}
		b.values[name] = value
	}
	return value.Get(path...)
}

// Attribute is the value that a reference to one of the block's computed attributes has.
func (b *Block) Attribute(name string) Value {
	return b.Stack.model.unknownOf(unknown{block: b, attribute: name})
}

// Ignores reports whether the lifecycle ignores changes to an attribute of this name, at any depth.
func (b *Block) Ignores(attribute string) bool {
	var all []string
	for _, raw := range listOf(object(b.body["lifecycle"])["ignore_changes"]) {
		all = append(all, bareAddress(raw))
	}
	if b.instance != nil {
		all = b.instance.Ignored
	}
	return slices.ContainsFunc(all, func(ignored string) bool {
		return ignored == "all" || ignored == attribute || strings.HasSuffix(ignored, "."+attribute)
	})
}

// Unsure reports whether the block comes from a plan alone, which tells neither its lifecycle nor all that it waits for.
func (b *Block) Unsure() bool { return b.instance != nil && b.instance.Unsure }

// Provider returns the configuration of the block's provider, or nil.
func (b *Block) Provider() *Block {
	name, _, _ := strings.Cut(strings.TrimPrefix(b.Type, "data."), "_")
	if b.Type == Provider {
		return nil
	}
	if b.instance != nil {
		return b.Stack.blocks[b.instance.Provider]
	}
	return b.Stack.blocks[Provider+"."+cmp.Or(bareAddress(b.body["provider"]), name)]
}

// Region is the AWS region of the block.
func (b *Block) Region() Value { return b.Get("region").Or(b.Provider().Get("region")) }

// Link returns the resource of a type that a value of this block refers to, or
// whose `name` it gives. It returns nil unless exactly one in this output fits.
func (b *Block) Link(value Value, kind string) *Block {
	if target, _ := value.Ref(); target != nil {
		if target.Type == "data."+kind && !target.Get("name").Absent() && target.Get("name").Text() != value.Text() {
			return b.Link(target.Get("name"), kind)
		}
		if target.Type == kind {
			return target
		}
	}
	return b.named(value, kind)
}

func (b *Block) named(name Value, kind string) *Block {
	var found *Block
	for _, candidate := range b.Stack.model.byType[kind] {
		here, there := b.Region(), candidate.Region()
		elsewhere := !strings.HasPrefix(kind, "aws_iam_") && here.Known() && there.Known() && here.Text() != there.Text()
		if name.Text() == "" || candidate.Get("name").Text() != name.Text() || elsewhere {
			continue
		}
		if found != nil {
			return nil
		}
		found = candidate
	}
	return found
}

// Attached returns the resources of a type whose argument points at this block.
// They are complete unless more could be hidden: by an expression, in a module or outside Terraform.
func (b *Block) Attached(kind, argument string) (attached []*Block, complete bool) {
	complete = b.FullyDeclared()
	for _, candidate := range b.Stack.model.byType[kind] {
		for _, value := range candidate.Get(argument).Items() {
			if candidate.Link(value, b.Type) == b {
				attached = append(attached, candidate)
				break
			}
			complete = complete && !value.Unresolved()
		}
	}
	return attached, complete
}

// FullyDeclared reports whether this output says all there is about the block: it is not imported, and no module uses it.
func (b *Block) FullyDeclared() bool {
	return !b.Imported && !b.Stack.model.partial && !slices.ContainsFunc(b.Stack.model.byType[Module], b.isGivenTo)
}

// isGivenTo goes by the inputs of a module in another stack, which waits for all of this one.
func (b *Block) isGivenTo(module *Block) (given bool) {
	if module.Stack == b.Stack || !module.Waits(b) {
		return module.Waits(b)
	}
	name := b.Get("name")
	for _, input := range module.Arguments() {
		module.Get(input).Walk(func(_ []string, scalar Value) {
			given = given || scalar.HasUnevaluated() || slices.Contains(scalar.Mentions(), b) || name.Known() && scalar.Is(name.Text())
		})
	}
	return given
}
