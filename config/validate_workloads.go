package config

import (
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
	"github.com/drydock/drydock/internal/platform"
)

// creatorOf returns the add-on that creates a namespace.
func (r *resolution) creatorOf(namespace string) (platform.AddOn, bool) {
	for _, a := range r.AddOns {
		if slices.Contains(a.Namespaces, namespace) {
			return a, true
		}
	}
	return platform.AddOn{}, false
}

func (p *Platform) checkNamespaces(faults *fault.List, r *resolution) {
	for _, name := range sortedKeys(p.Namespaces) {
		path := fault.At("namespaces", name)
		faults.Nest(path, p.Namespaces[name].Validate(name))
		switch creator, created := r.creatorOf(name); {
		case !created:
		case creator.EksName == "": // it is a resource of the same stack
			faults.Add(path, name, "belongs to "+creator.Path.String(), "remove it here")
		case !p.Namespaces[name].WithDefaults(name).Existing:
			faults.Add(path, name, "is created by an add-on", "remove it here, or give it `existing: true`")
		}
	}
	for _, a := range r.AddOns {
		for i, namespace := range a.Labels.Namespaces {
			r.checkNamespaceExists(faults, slices.Concat(a.Path, fault.At(a.Labels.Option, fault.Index(i))), namespace)
		}
	}
}

func (r *resolution) checkNamespaceExists(faults *fault.List, path fault.Path, namespace string) {
	known := slices.Concat(sortedKeys(r.options.Namespaces), check.BuiltInNamespaces())
	for _, a := range r.AddOns {
		known = append(known, a.Namespaces...)
	}
	// Those of the manifests come after the add-ons and the identities, in the same stack.
	if len(path) == 0 || path[0] == "charts" || path[0] == "manifests" {
		known = append(known, r.namespacesInManifests()...)
	}
	if !check.Namespace.Matches(namespace) || slices.Contains(known, namespace) {
		return
	}
	remedy := "add it under namespaces, with `existing: true` if something else creates it"
	if closest, ok := suggest.Closest(namespace, known); ok {
		remedy = "did you mean " + closest + "? Otherwise " + remedy
	}
	faults.Add(path, namespace, "is not a namespace of this platform", remedy)
}

func (p *Platform) checkIdentities(faults *fault.List, r *resolution) {
	for _, name := range sortedKeys(p.Identities) {
		check.Name.Require(faults, fault.At("identities", name), name)
		faults.Nest(fault.At("identities", name), platform.Unread.Identity(p.Identities[name]).Validate(name))
		r.checkNamespaceExists(faults, fault.At("identities", name, "namespace"), p.Identities[name].Namespace)
	}
	first := map[string]fault.Path{}
	for _, holder := range r.RoleHolders() {
		if earlier, taken := first[holder.Account()]; taken {
			faults.Add(holder.Path, holder.Account(), "already belongs to "+earlier.String()+", and a service account has one role",
				"give the permissions there, or name another account")
		} else {
			first[holder.Account()] = holder.Path
		}
	}
}

func (p *Platform) checkChartIdentity(faults *fault.List, chartName string) {
	chart := p.Charts[chartName]
	identity, defined := p.Identities[chart.Identity]
	switch {
	case chart.Identity == "":
		if chart.ServiceAccountPath != "" {
			faults.Add(fault.At("charts", chartName, "serviceAccountPath"), chart.ServiceAccountPath, "is used only with an identity", "set identity, or remove it")
		}
	case !defined:
		faults.Add(fault.At("charts", chartName, "identity"), chart.Identity, "is not under identities", "add it there, or "+check.Choose(chart.Identity, sortedKeys(p.Identities)))
	default:
		identity = identity.WithDefaults(chart.Identity)
		faults.Nest(fault.At("charts", chartName), chart.ValidateIdentity(identity.Namespace, identity.ServiceAccount))
	}
}
