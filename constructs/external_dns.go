package constructs

import "github.com/drydock/drydock/internal/catalog/addon"

func init() {
	registerEksAddon(addon.Descriptor{
		EksName:        "external-dns",
		Groups:         []string{"externaldns.k8s.io"},
		Namespace:      "external-dns",
		ServiceAccount: addon.ServiceAccount{Name: "external-dns"},
	})
}
