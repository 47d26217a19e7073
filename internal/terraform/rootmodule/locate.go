package rootmodule

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Address is that of a resource, less its instance keys.
type Address struct {
	// Modules are the names of the calls that lead to it.
	Modules []string
	// Mode is "resource", "data", "ephemeral" or "action".
	Mode, Type, Name string
}

// ParseAddress reads an address such as module.eks.module.group["a"].aws_eks_node_group.this[0]. That of a module has no Type.
func ParseAddress(address string) Address {
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos) // what is malformed names nothing
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	parsed := Address{Mode: "resource"}
	for ; len(names) >= 2 && names[0] == "module"; names = names[2:] {
		parsed.Modules = append(parsed.Modules, names[1])
	}
	if len(names) == 3 {
		parsed.Mode, names = names[0], names[1:]
	}
	if len(names) == 2 {
		parsed.Type, parsed.Name = names[0], names[1]
	}
	return parsed
}

// Location is where a resource is declared.
type Location struct {
	Place
	// Calls are the module blocks that lead to it, the root module's first.
	Calls []Place `json:"calls,omitempty"`
	// Block gives the places of its attributes.
	Block *Block `json:"-"`
}

// Locate finds the resource, or the module call, that has an address.
func (c *Copy) Locate(address string) (Location, bool) {
	parsed, module := ParseAddress(address), c.Root
	var calls []Place
	for _, name := range parsed.Modules {
		if module = module.Child(name); module == nil {
			return Location{}, false
		}
		calls = append(calls, module.Call)
	}
	folder, mode, labels := module.Folder, parsed.Mode, []string{parsed.Type, parsed.Name}
	blocks := folder.Resources()
	if parsed.Type == "" && module.Parent != nil {
		blocks, mode, labels, calls = module.Parent.Folder.Blocks("module", 1), "module", []string{module.Name}, calls[:len(calls)-1]
	}
	for _, block := range blocks {
		if block.Type == mode && slices.Equal(block.Labels, labels) {
			return Location{block.Place, calls, block}, true
		}
	}
	return Location{}, false
}

// AddressAt returns that of the resource whose block holds a line, with no instance keys. It is "" unless there is just one.
func (c *Copy) AddressAt(at Place) string {
	if found := c.Root.addressesAt(at, ""); len(found) == 1 {
		return found[0]
	}
	return ""
}

func (m *Module) addressesAt(at Place, prefix string) (found []string) {
	for _, block := range m.Folder.Resources() {
		if block.Place.File == at.File && block.Place.Line <= at.Line && at.Line <= block.lastLine {
			found = append(found, prefix+strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource."))
		}
	}
	for _, child := range m.Children {
		found = append(found, child.addressesAt(at, prefix+"module."+child.Name+".")...)
	}
	return found
}

// PlaceOf turns a file and a line in one of the engine's diagnostics into the user's. It is empty for what is not a file, such as a flag.
func (c *Copy) PlaceOf(file string, line int) Place {
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.Dir(), file)
	}
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return Place{}
	}
	return Place{c.show(strings.TrimPrefix(file, c.Into)), line}
}
