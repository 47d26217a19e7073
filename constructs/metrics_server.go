package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
)

func init() {
	registerEksAddon(addon.Descriptor{
		Path:           fault.At("addons", "metricsServer"),
		EksName:        "metrics-server",
		Pods:           addon.Pods{Replicas: 2},
		WebhookPort:    10251,
		TolerationsKey: "tolerations",
	})
}
