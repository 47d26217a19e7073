package config

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/kubefile"
)

// Manifests is an entry of `manifests`.
type Manifests struct {
	constructs.ManifestsOptions `yaml:",inline"`
	// ValuesFrom puts outputs of stacks into objects: by Kind/name, and then by path, as in data.host: reports.endpoint.
	ValuesFrom map[string]map[string]string `yaml:"valuesFrom"`
	// After names charts and manifests that must be ready first, or lustre for objects that mount one of its claims. Manifests follow the add-ons
	// anyway, and they follow every chart that does not itself wait for manifests.
	After []string `yaml:"after"`
}

func (p *Platform) checkManifests(faults *fault.List, r *resolution) {
	for _, name := range sortedKeys(p.Manifests) {
		entry, path := p.Manifests[name], fault.At("manifests", name)
		faults.Nest(path, entry.Validate(name, entry.ValuesFrom))
		r.checkNamespaceExists(faults, append(path, "namespace"), entry.Namespace)
		if _, isChart := p.Charts[name]; isChart {
			faults.Add(path, name, "is the name of a chart too", "give one of them another")
		}
		objects, _ := kubefile.Objects(entry.Path) // Validate reports the faults
		var seen []string
		for _, object := range objects {
			if _, listed := p.Namespaces[object.Name]; object.Kind == "Namespace" && listed && !p.Namespaces[object.Name].Existing {
				*faults = append(*faults, object.Fault(object.String(), "is under namespaces too", "remove one of the two"))
			}
			if !slices.Contains(seen, object.Namespace) {
				var ofNamespace fault.List
				seen = append(seen, object.Namespace)
				r.checkNamespaceExists(&ofNamespace, nil, object.Namespace)
				for _, f := range ofNamespace {
					*faults = append(*faults, object.Fault(f.Value, f.Problem, f.Remedy))
				}
			}
		}
	}
}

// namespacesInManifests lists those that the manifests make. They come before every chart and every other object.
func (p *Platform) namespacesInManifests() (names []string) {
	for _, name := range sortedKeys(p.Manifests) {
		objects, _ := kubefile.Objects(p.Manifests[name].Path) // checkManifests reports the faults
		for _, object := range objects {
			if object.Kind == "Namespace" {
				names = append(names, object.Name)
			}
		}
	}
	return names
}
