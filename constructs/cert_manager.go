package constructs

import "github.com/drydock/drydock/internal/catalog/addon"

func init() {
	registerEksAddon(addon.Descriptor{
		EksName: "cert-manager",
		Groups:  []string{"cert-manager.io"},
		// adot looks for its resource types.
		Tier: addon.Definitions,
	})
}
