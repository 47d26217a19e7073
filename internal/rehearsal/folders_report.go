package rehearsal

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/rehearsal/charts"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

func (c *Resources) add(resource tfstate.Resource, supplies []charts.Supply) {
	stoodIn := resource.Type == "helm_release" && slices.ContainsFunc(supplies, func(chart charts.Supply) bool {
		return !chart.Rendered && (chart.Release == resource.Text("name") || chart.Release == filepath.Base(resource.Text("chart")))
	})
	if unjudged.Judges(resource.Type) && !stoodIn {
		c.Judged++
		return
	}
	c.Accepted++
	c.AcceptedTypes[resource.Type]++
}

func (r *folders) checks() (checks checkList) {
	if r.Stage == nil {
		return nil
	}
	checks.add(Real, filepath.Base(r.Stage.Engine)+", applying a copy of your code")
	checks.addAWS()
	if clusters := r.Stage.Clusters(); len(clusters) > 0 {
		checks.addKubernetes(tools.KubernetesVersion + ", for each cluster, whatever its version")
	}
	checks.add(Simulated, r.standIns...)
	for _, root := range r.code.Roots {
		for _, supply := range root.Supplies {
			how := Real
			if supply.Origin == tools.StandIn {
				how = Simulated
			}
			if check := (Check{"provider " + supply.String(), how}); !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
		}
		checks.add(Simulated, root.Replaced...)
	}
	checks.addCharts(r.charts.Supplies())
	checks.add(Skipped, "prevent_destroy and deletion protection, which are lifted")
	if r.Keep {
		checks.add(Skipped, "the destroy and the search for leftovers")
	}
	for _, host := range r.Stage.Proxy.Refused() {
		checks.add(Skipped, "a call to "+host+", which was refused")
	}
	for _, region := range r.Stage.Regions() {
		if !slices.Contains(r.code.Regions, region) {
			checks.add(Skipped, "the search for leftovers in "+region)
		}
	}
	if counts := r.record.Resources; counts != nil && counts.Accepted > 0 {
		var types []string
		for _, name := range slices.Sorted(maps.Keys(counts.AcceptedTypes)) {
			types = append(types, fmt.Sprintf("%d %s", counts.AcceptedTypes[name], name))
		}
		checks.add(Skipped, "whether these would work, which were merely accepted: "+strings.Join(types, ", "))
	}
	return checks
}
