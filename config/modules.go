package config

import (
	"cmp"
	"maps"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/moduledir"
	"github.com/drydock/drydock/internal/platform"
)

// Module is an entry of `modules`, whose key names its stack and its state.
type Module struct {
	constructs.ModuleOptions `yaml:",inline"`
	// InputsFrom gives variables, or paths in them, the outputs of other stacks, as in vpc_id: network.vpc_id.
	InputsFrom map[string]string `yaml:"inputsFrom"`
	// After names stacks that come first although the module reads nothing of them.
	After []string `yaml:"after"`
	// Kubernetes gives the module the cluster's Kubernetes and Helm providers. Default: true for a local module that uses them.
	Kubernetes *bool `yaml:"kubernetes"`
	// Tags are AWS tags for the module's resources, merged over the platform's.
	Tags map[string]string `yaml:"tags"`
	// Protect refuses to destroy the stack, and any change that deletes a database, a bucket or other data in it. Default: true.
	Protect *bool `yaml:"protect"`
}

var moduleName = check.NewFormat(`[a-z]([a-z0-9-]{0,38}[a-z0-9])?`, "a valid name for a stack", "use up to 40 lower-case letters, digits and -, and start with a letter")

func (p *Platform) resolveModule(name string) platform.Stack {
	entry := p.Modules[name]
	module := &platform.Module{ModuleOptions: entry.ModuleOptions, InputsFrom: entry.InputsFrom, Tags: map[string]string{}}
	maps.Copy(module.Tags, p.Tags)
	maps.Copy(module.Tags, entry.Tags)
	if check.IsLocalPath(entry.Source) {
		code, _ := moduledir.Read(entry.Source) // Validate reports the faults
		module.Code = &code
	}
	module.Kubernetes = *cmp.Or(entry.Kubernetes, new(module.Code != nil && module.Code.Kubernetes))
	protected := *cmp.Or(p.protection("modules."+name, entry.Protect), new(true))
	return platform.Stack{Name: name, Builds: true, Module: module, Protected: protected, HoldsData: true}
}

func (p *Platform) checkModules(faults *fault.List, r *resolution) {
	for _, name := range sortedKeys(p.Modules) {
		entry, path := p.Modules[name], fault.At("modules", name)
		moduleName.Require(faults, path, name)
		if stackgraph.IsOwn(name) {
			faults.Add(path, name, "is the name of one of Drydock's own stacks", "choose another, which does not start with "+stackgraph.LustrePrefix)
			continue
		}
		faults.Nest(path, entry.Validate(entry.InputsFrom))
		check.Tags(faults, fault.At("modules", name, "tags"), entry.Tags)
		switch module := r.Stack(name).Module; {
		case module.Kubernetes && p.Cluster == nil:
			faults.Add(path, name, "uses Kubernetes, and the platform has no cluster", "add a cluster section")
		case !module.Kubernetes && module.Code != nil && module.Code.Kubernetes:
			faults.Add(fault.At("modules", name, "kubernetes"), "false", "would leave the module's Kubernetes objects to whatever cluster the environment names", "remove it")
		}
	}
}
