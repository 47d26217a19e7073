package rootmodule

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/sys/tools"
)

// BuiltIn is the source of terraform_data and terraform_remote_state.
const BuiltIn = "terraform.io/builtin/terraform"

// Requirement is a provider that the code uses, and the first place that says so.
type Requirement struct {
	tools.Need
	Place Place
}

// normalSource leaves out the host of either public registry, since each engine has its own.
func normalSource(source string) string {
	source = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(source), "registry.terraform.io/"), "registry.opentofu.org/")
	if source == "terraform" {
		return BuiltIn
	}
	if !strings.Contains(source, "/") {
		return "hashicorp/" + source
	}
	return source
}

// declared returns the entries of required_providers by their local names.
func (f *Folder) declared() map[string]Requirement {
	byName := map[string]Requirement{}
	for _, required := range f.Settings("required_providers", 0) {
		for _, name := range required.Names() {
			source, version := "", required.Attribute(name)
			for _, entry := range required.Blocks(name, 0) {
				source, _ = entry.Attribute("source").Text()
				version = entry.Attribute("version")
			}
			constraints, _ := version.Text()
			byName[name] = Requirement{tools.Need{Source: normalSource(cmp.Or(source, name)), Constraints: constraints}, required.PlaceOf(name)}
		}
	}
	return byName
}

// SourceOf returns the source, such as hashicorp/aws, of a provider block or of a resource's provider.
func (f *Folder) SourceOf(block *Block) string {
	name := block.Labels[0]
	if block.Type != "provider" {
		name, _, _ = strings.Cut(name, "_")
	}
	if chosen := block.Attribute("provider"); chosen != nil {
		if reference, problems := hcl.AbsTraversalForExpr(chosen.Expr); !problems.HasErrors() {
			name = reference.RootName()
		} else if references := chosen.Expr.Variables(); len(references) > 0 { // one instance of OpenTofu's for_each
			name = references[0].RootName()
		}
	}
	return cmp.Or(f.declared()[name].Source, normalSource(name))
}

// Requirements lists the providers of all the modules, by source. The built-in one is left out.
func (c *Copy) Requirements() []Requirement {
	bySource, locked := map[string]Requirement{}, c.locked()
	add := func(source, constraints string, place Place) {
		known := bySource[source]
		known.Source, known.Locked, known.Place = source, locked[source], cmp.Or(known.Place, place)
		if constraints != "" && !slices.Contains(strings.Split(known.Constraints, ", "), constraints) {
			known.Constraints = strings.TrimPrefix(known.Constraints+", "+constraints, ", ")
		}
		bySource[source] = known
	}
	for _, folder := range c.Folders {
		declared := folder.declared()
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			add(declared[name].Source, declared[name].Constraints, declared[name].Place)
		}
		for _, provider := range folder.Blocks("provider", 1) {
			constraints, _ := provider.Attribute("version").Text()
			add(folder.SourceOf(provider), constraints, provider.Place)
		}
		for _, resource := range folder.Resources() {
			add(folder.SourceOf(resource), "", resource.Place)
		}
	}
	delete(bySource, BuiltIn)
	return slices.SortedFunc(maps.Values(bySource), func(a, b Requirement) int { return cmp.Compare(a.Source, b.Source) })
}

// Needs is Requirements, as Toolbox.Providers takes them.
func (c *Copy) Needs() (needs []tools.Need) {
	for _, requirement := range c.Requirements() {
		needs = append(needs, requirement.Need)
	}
	return needs
}

// locked returns the versions in the user's lock file, by source.
func (c *Copy) locked() map[string]string {
	versions := map[string]string{}
	if lock, err := readFile(filepath.Join(c.Original, ".terraform.lock.hcl"), ""); err == nil { // it only guides the choice
		for _, provider := range lock.top.Blocks("provider", 1) {
			versions[normalSource(provider.Labels[0])], _ = provider.Attribute("version").Text()
		}
	}
	return versions
}
