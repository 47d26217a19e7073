package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
)

func (p *Platform) checkCharts(faults *fault.List, r *resolution) {
	predecessors := slices.Concat(sortedKeys(p.Charts), r.AddonNames())
	if p.Lustre != nil {
		predecessors = append(predecessors, stackgraph.Lustre)
	}
	for _, name := range sortedKeys(p.Charts) {
		chart := p.Charts[name]
		if inside, err := filepath.Rel(chart.Chart, p.Dir); err == nil && filepath.IsAbs(chart.Chart) && filepath.IsLocal(inside) {
			faults.Add(fault.At("charts", name, "chart"), chart.Chart, "holds this file, so the state beside it would be packed into the release", "move the chart to a folder of its own")
			continue
		}
		faults.Nest(fault.At("charts", name), chart.Validate(name))
		r.checkNamespaceExists(faults, fault.At("charts", name, "namespace"), chart.Namespace)
		p.checkChartIdentity(faults, name)
		for _, a := range r.AddOns {
			if slices.Contains(a.Releases, name) {
				faults.Add(fault.At("charts", name), name, "is installed by "+a.Path.String(), "remove one of the two")
			}
		}
		check.Each(faults, fault.At("charts", name, "after"), chart.After, func(path fault.Path, predecessor string) {
			if !slices.Contains(predecessors, predecessor) {
				faults.Add(path, predecessor, "is no chart or add-on of this platform", check.Choose(predecessor, predecessors))
			}
		})
	}
	if _, cycle := p.orderCharts(); cycle != nil {
		faults.Add(fault.At("charts", cycle[0], "after"), strings.Join(cycle, " -> "), "is a cycle", "remove one of its links")
	}
}

func (p *Platform) orderCharts() (order, cycle []string) {
	placed := map[string]bool{}
	var place func(name string, waiting []string)
	place = func(name string, waiting []string) {
		chart, isChart := p.Charts[name]
		if start := slices.Index(waiting, name); start >= 0 && cycle == nil {
			cycle = append(slices.Clone(waiting[start:]), name)
		}
		if !isChart || placed[name] || cycle != nil {
			return
		}
		for _, predecessor := range chart.After {
			place(predecessor, append(waiting, name))
		}
		placed[name] = true
		order = append(order, name)
	}
	for _, name := range sortedKeys(p.Charts) {
		place(name, nil)
	}
	return order, cycle
}

// chartStack returns the stack of a valid platform's chart. One that follows
// lustre is in the volumes stack, so that its pods come after their claim and go before it.
func (p *Platform) chartStack(name string) string {
	seen := map[string]bool{}
	for pending := []string{name}; p.Lustre != nil && len(pending) > 0; pending = pending[1:] {
		for _, predecessor := range p.Charts[pending[0]].After {
			if predecessor == stackgraph.Lustre {
				return stackgraph.Volumes
			}
			if !seen[predecessor] {
				seen[predecessor], pending = true, append(pending, predecessor)
			}
		}
	}
	return stackgraph.Addons
}
