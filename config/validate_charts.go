package config

import (
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/platform"
)

func (p *Platform) checkCharts(faults *fault.List, r *resolution) {
	for _, name := range sortedKeys(p.Charts) {
		chart := p.Charts[name]
		if inside, err := filepath.Rel(chart.Chart, p.Dir); err == nil && filepath.IsAbs(chart.Chart) && filepath.IsLocal(inside) {
			faults.Add(fault.At("charts", name, "chart"), chart.Chart, "holds this file, so the state beside it would be packed into the release", "move the chart to a folder of its own")
			continue
		}
		faults.Nest(fault.At("charts", name), slices.Concat(platform.Unread.Chart(chart.ChartOptions).Validate(name), chart.ValidateValuesFrom(chart.ValuesFrom)))
		r.checkNamespaceExists(faults, fault.At("charts", name, "namespace"), chart.Namespace)
		p.checkChartIdentity(faults, name)
	}
}
