package isolate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Refusal is something in the code that a rehearsal will not run.
type Refusal struct {
	Place         rootmodule.Place
	Cause, Remedy string
	// Exec says that it runs a program, which the user may allow.
	Exec bool
}

const allowExec = "pass --allow-exec to run it, as you, in the rehearsal's environment and on a copy of the folder"

// review collects the refusals of one folder.
type review struct {
	folder *rootmodule.Folder
	scope  *hcl.EvalContext
	found  []Refusal
}

func (r *review) refuse(at rootmodule.Place, remedy, format string, args ...any) {
	r.found = append(r.found, Refusal{Place: at, Cause: fmt.Sprintf(format, args...), Remedy: remedy, Exec: remedy == allowExec})
}

// scopeOf gives the root module its variables. Those of another module are not known.
func scopeOf(c *rootmodule.Copy, folder *rootmodule.Folder, root *hcl.EvalContext) *hcl.EvalContext {
	if folder == c.Root.Folder {
		return root
	}
	return &hcl.EvalContext{}
}

// Refusals lists what Rewrite cannot make safe. The scope is the root module's.
func Refusals(c *rootmodule.Copy, scope *hcl.EvalContext) []Refusal {
	var r review
	for _, required := range c.Requirements() {
		if _, allowed := providers[required.Source]; !allowed {
			r.refuse(required.Place, "move what uses it to a root module of its own, or rehearse a copy without it. The providers that can be rehearsed are "+
				strings.Join(slices.Sorted(maps.Keys(providers)), ", "), "provider %s cannot be kept from reaching a real service", required.Source)
		}
	}
	for _, r.folder = range c.Folders {
		r.scope = scopeOf(c, r.folder, scope)
		for _, file := range r.folder.Files() {
			r.names(file, settings{kept: topLevel}, "a file")
		}
		for _, block := range r.folder.Blocks("terraform", 0) {
			r.names(block, terraformSettings, "the terraform block")
		}
		for _, provider := range r.folder.Blocks("provider", 1) {
			r.provider(provider)
		}
		for _, block := range slices.Concat(r.folder.Resources(), r.folder.Blocks("removed", 0)) {
			r.programs(block)
		}
	}
	return r.found
}

func (r *review) names(block *rootmodule.Block, allowed settings, owner string) {
	for _, name := range block.Names() {
		if !slices.Contains(allowed.kept, name) && !slices.Contains(allowed.dropped, name) {
			r.refuse(block.PlaceOf(name), "check its spelling, or rehearse a copy without it", "%q in %s is not among what a rehearsal knows to be safe", name, owner)
		}
	}
}

// spelt returns the nested blocks of a name, and refuses an expression in their place, since what it holds cannot be seen.
func (r *review) spelt(block *rootmodule.Block, name string) []*rootmodule.Block {
	blocks := block.Blocks(name, 0)
	if source := block.Attribute(name).Source(); len(blocks) == 0 && source != "null" && source != "[]" {
		r.refuse(block.PlaceOf(name), "write it out as "+name+" = { ... }", "%q is computed, so its credentials cannot be replaced", name)
	}
	return blocks
}

func (r *review) provider(provider *rootmodule.Block) {
	source, owner := r.folder.SourceOf(provider), "provider "+provider.Labels[0]
	allowed, known := providers[source]
	if !known {
		return // it is refused as a whole
	}
	r.names(provider, settings{slices.Concat(allowed.kept, anyProvider), allowed.dropped}, owner)
	if source == helm {
		for _, nested := range r.spelt(provider, "kubernetes") {
			r.names(nested, connection, owner)
		}
	}
	for _, settings := range connectionsOf(provider, source) {
		for _, exec := range r.spelt(settings, "exec") {
			if !asksForToken(exec, r.scope) && !namesOwnCluster(settings, r.scope) {
				r.refuse(exec.PlaceOf("command"), allowExec, "%s runs %s for its token", owner, exec.Attribute("command").Source())
			}
		}
	}
}

func asksForToken(exec *rootmodule.Block, scope *hcl.EvalContext) bool {
	command, _ := exec.Attribute("command").TextIn(scope)
	return slices.Contains(tokenPrograms, path.Base(command))
}

func (r *review) programs(block *rootmodule.Block) {
	owner := strings.TrimPrefix(strings.Join(append([]string{block.Type}, block.Labels...), "."), "resource.")
	for _, provisioner := range block.Blocks("provisioner", 1) {
		if kind := provisioner.Labels[0]; kind == "local-exec" {
			r.refuse(provisioner.Place, allowExec, "%s has a local-exec provisioner", owner)
		} else {
			r.refuse(provisioner.Place, "rehearse a copy without it", "%s has a %s provisioner, which would connect to another machine", owner, kind)
		}
	}
	if len(block.Labels) > 0 && slices.Contains(runsPrograms, block.Labels[0]) {
		r.refuse(block.Place, allowExec, "%s runs a program", owner)
	}
}

// TooOld refuses the providers that could not be kept from a tunnel on this machine.
func TooOld(c *rootmodule.Copy, supplies []tools.Supply) []Refusal {
	var r review
	for _, required := range c.Requirements() {
		i := slices.IndexFunc(supplies, func(supply tools.Supply) bool { return supply.Source == required.Source })
		since, err := version.NewVersion(proxiedSince[required.Source])
		if i < 0 || err != nil {
			continue
		}
		if found, err := version.NewVersion(supplies[i].Version); err != nil || found.LessThan(since) {
			r.refuse(required.Place, "require "+since.String()+" or later", "provider %s %s cannot be kept from reaching a real cluster", required.Source, supplies[i].Version)
		}
	}
	return r.found
}
