package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
)

func init() {
	registerEksAddon(addon.Descriptor{
		Path:           fault.At("addons", "snapshotController"),
		Groups:         []string{"storage.k8s.io"},
		EksName:        "snapshot-controller",
		Pods:           addon.Pods{Replicas: 2},
		TolerationsKey: "tolerations",
		// The CSI drivers look for its resource types.
		Tier: addon.Definitions,
	})
}
