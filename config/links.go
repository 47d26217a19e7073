package config

import (
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/outputref"
	"github.com/drydock/drydock/internal/platform"
)

// resolveLinks finds every place where the configuration makes one stack read or follow another.
func (r *resolution) resolveLinks() {
	p := r.options
	read := func(stack string, path fault.Path, text string) {
		if reference, valid := outputref.Parse(text); valid {
			r.Links = append(r.Links, platform.Link{From: stack, Reference: reference, Path: slices.Clone(path), Text: text})
		} else {
			r.faults.Add(path, text, "is not an output of a stack", outputref.Remedy)
		}
	}
	readEach := func(stack string, path fault.Path, references map[string]string) {
		for _, key := range sortedKeys(references) {
			read(stack, append(slices.Clip(path), key), references[key])
		}
	}
	for _, name := range sortedKeys(p.Modules) {
		readEach(name, fault.At("modules", name, "inputsFrom"), p.Modules[name].InputsFrom)
		check.Each(&r.faults, fault.At("modules", name, "after"), p.Modules[name].After, func(path fault.Path, earlier string) {
			r.Links = append(r.Links, platform.Link{From: name, Reference: outputref.Reference{Stack: earlier}, Path: slices.Clone(path), Text: earlier})
		})
	}
	for _, name := range sortedKeys(p.Identities) {
		for i, grant := range p.Identities[name].Allow {
			for j, text := range grant.ResourcesFrom {
				reference, _ := outputref.CutSuffix(text)
				read(stackgraph.Addons, fault.At("identities", name, "allow", fault.Index(i), "resourcesFrom", fault.Index(j)), reference)
			}
		}
	}
	for _, chart := range r.Charts {
		readEach(chart.Stack, fault.At("charts", chart.Name, "valuesFrom"), chart.ValuesFrom)
		for _, key := range sortedKeys(chart.SecretValues) {
			if text := chart.SecretValues[key].SecretFrom; text != "" {
				read(chart.Stack, fault.At("charts", chart.Name, "secretValues", key, "secretFrom"), text)
			}
		}
		for _, object := range sortedKeys(p.Manifests[chart.Name].ValuesFrom) {
			readEach(chart.Stack, fault.At("manifests", chart.Name, "valuesFrom", object), p.Manifests[chart.Name].ValuesFrom[object])
		}
	}
}

// checkLinks leaves the outputs of Drydock's own stacks to the synthesis, which has them.
func (r *resolution) checkLinks(faults *fault.List) {
	var present []string
	for _, stack := range r.Stacks {
		if r.Needs(stack.Name) {
			present = append(present, stack.Name)
		}
	}
	for _, link := range r.Links {
		switch module := r.Stack(link.Stack).Module; {
		case link.Stack == stackgraph.Network && link.Output != "" && r.options.Network.Existing != nil:
			faults.Add(link.Path, link.Text, "has no value, since the network is an existing one", "give the id itself")
		case !slices.Contains(present, link.Stack):
			faults.Add(link.Path, link.Stack, "is not a stack of this platform", check.Choose(link.Stack, present))
		case module != nil && link.Output != "" && module.Code != nil && module.Code.Outputs != nil && module.Code.Outputs[link.Output] == nil:
			faults.Add(link.Path, link.Output, "is not an output of the module "+link.Stack, check.Choose(link.Output, sortedKeys(module.Code.Outputs)))
		}
	}
}
