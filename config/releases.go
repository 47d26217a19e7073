package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/platform"
)

// predecessors gives the `after` of each chart and each entry of manifests, which share one order.
func (p *Platform) predecessors() graph {
	after := graph{}
	for name, entry := range p.Manifests {
		after[name] = entry.After
	}
	for name, chart := range p.Charts {
		after[name] = chart.After
	}
	return after
}

func (p *Platform) placeOfRelease(name string) fault.Path {
	if _, isChart := p.Charts[name]; isChart {
		return fault.At("charts", name)
	}
	return fault.At("manifests", name)
}

func (r *resolution) resolveReleases() {
	p := r.options
	after := p.predecessors()
	// A manifest may be of a kind that any of these defines.
	var leading []string
	for _, name := range sortedKeys(p.Charts) {
		if !slices.ContainsFunc(sortedKeys(p.Manifests), func(manifests string) bool { return after.reaches(name, manifests) }) {
			leading = append(leading, name)
		}
	}
	order, _ := after.order(slices.Concat(leading, sortedKeys(after)))
	for _, name := range order {
		release := platform.Chart{Name: name, Stack: stackgraph.Addons, After: after[name]}
		// Its pods then come after their claim, and go before it.
		if len(r.Lustres()) > 0 && after.reaches(name, stackgraph.Lustre) {
			release.Stack = stackgraph.Volumes
		}
		if chart, isChart := p.Charts[name]; isChart {
			release.ChartOptions, release.Identity, release.ValuesFrom = chart.ChartOptions, chart.Identity, chart.ValuesFrom
		} else {
			entry := p.Manifests[name]
			release.Manifests = &platform.Manifests{ManifestsOptions: entry.ManifestsOptions, ValuesFrom: entry.ValuesFrom}
			release.Namespace, release.After = entry.Namespace, slices.Concat(entry.After, leading)
		}
		r.Charts = append(r.Charts, release)
	}
}

func (p *Platform) checkReleases(faults *fault.List, r *resolution) {
	after := p.predecessors()
	known := slices.Concat(slices.Sorted(maps.Keys(after)), r.AddonNames())
	if len(r.Lustres()) > 0 {
		known = append(known, stackgraph.Lustre)
	}
	for _, name := range sortedKeys(after) {
		for _, a := range r.AddOns {
			if slices.Contains(a.Releases, name) {
				faults.Add(p.placeOfRelease(name), name, "is installed by "+a.Path.String(), "remove one of the two")
			}
		}
		check.Each(faults, append(p.placeOfRelease(name), "after"), after[name], func(path fault.Path, predecessor string) {
			if !slices.Contains(known, predecessor) {
				faults.Add(path, predecessor, "is no chart or add-on of this platform", check.Choose(predecessor, known))
			}
		})
	}
	if _, cycle := after.order(sortedKeys(after)); cycle != nil {
		faults.Add(append(p.placeOfRelease(cycle[0]), "after"), strings.Join(cycle, " -> "), "is a cycle", "remove one of its links")
	}
	for _, name := range sortedKeys(p.Registries) {
		check.Name.Require(faults, fault.At("registries", name), name)
		faults.Nest(fault.At("registries", name), p.Registries[name].Validate())
	}
}
