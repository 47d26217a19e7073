package constructs

import (
	"cmp"
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/synth/tfblock"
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

// insightsLogs makes the log groups that the add-on's agents would make with no retention, and takes over those that they have made.
func (s resourceScope) insightsLogs(cluster Cluster) (groups []dependable) {
	const prefix = "/aws/containerinsights/"
	// It refers to nothing, since an import has to be known while planning.
	existing := cdktf.NewTerraformDataSource(s.scope, new("existing-logs"), &cdktf.TerraformResourceConfig{
		TerraformResourceType: new("aws_cloudwatch_log_groups"), Provider: s.provider,
	})
	existing.AddOverride(new("log_group_name_prefix"), prefix)
	var imports []tfblock.Block
	for _, kind := range []string{"application", "dataplane", "host", "performance"} {
		name := prefix + cluster.Name + "/" + kind
		group := s.logGroup("logs-"+kind, name, cmp.Or(cluster.LogRetentionDays, defaultLogRetentionDays))
		found := fmt.Sprintf(`${toset([for name in data.aws_cloudwatch_log_groups.%s.log_group_names : name if name == "%s"])}`, *existing.FriendlyUniqueId(), name)
		groups, imports = append(groups, group), append(imports, tfblock.Block{"for_each": found, "to": tfblock.Address(group), "id": "${each.value}"})
	}
	tfblock.Add(s.scope, "take-over", "import", imports...)
	return groups
}
