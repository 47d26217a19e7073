package constructs

import "github.com/drydock/drydock/internal/catalog/addon"

func init() {
	registerEksAddon(addon.Descriptor{
		EksName:        "aws-mountpoint-s3-csi-driver",
		Namespace:      "kube-system",
		ServiceAccount: addon.ServiceAccount{Name: "s3-csi-driver-sa"},
	})
}
