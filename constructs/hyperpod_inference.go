package constructs

import "github.com/drydock/drydock/internal/catalog/addon"

func init() {
	registerEksAddon(addon.Descriptor{
		EksName: "amazon-sagemaker-hyperpod-inference",
		Needs:   []string{"cert-manager", "aws-mountpoint-s3-csi-driver", "aws-fsx-csi-driver"},
	})
}
