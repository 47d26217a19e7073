package constructs

import "github.com/drydock/drydock/internal/catalog/addon"

func init() {
	registerEksAddon(addon.Descriptor{EksName: "adot", Groups: []string{"opentelemetry.io"}, Needs: []string{"cert-manager"}})
}
