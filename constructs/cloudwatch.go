package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
)

var cloudWatch = addon.Descriptor{
	Path:      fault.At("addons", "cloudWatch"),
	EksName:   "amazon-cloudwatch-observability",
	Namespace: "amazon-cloudwatch",
	ServiceAccount: addon.ServiceAccount{
		Name: "cloudwatch-agent", Policies: []string{"CloudWatchAgentServerPolicy", "AWSXrayWriteOnlyAccess"}, NeedsRole: true,
	},
	Pods:           addon.Pods{Replicas: 1, PerNode: 2},
	WebhookPort:    9443,
	TolerationsKey: "manager.tolerations",
	Endpoints:      []string{"monitoring", "xray"},
}

func init() { registerEksAddon(cloudWatch) }

// cloudWatchValues leave out what a pinned version does not know, since EKS would refuse it.
func cloudWatchValues(cluster Cluster, version string) Values {
	since := func(major, minor int) bool {
		pinned, known := eksfacts.ParseAddonVersion(version)
		return !known || pinned.Major > major || pinned.Major == major && pinned.Minor >= minor
	}
	values := Values{}
	if since(3, 7) { // unlike other add-ons' controllers, the operator tolerates nothing by itself
		values = valuesAt(cloudWatch.TolerationsKey, cluster.tolerations())
	}
	if since(5, 0) { // which would put language agents into every workload behind a Service
		values = values.with(valuesAt("manager.applicationSignals.autoMonitor", Values{"monitorAllServices": false}))
	}
	return values
}
