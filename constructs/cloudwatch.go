package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
)

func init() {
	registerEksAddon(addon.Descriptor{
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
	})
}
