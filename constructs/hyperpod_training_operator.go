package constructs

import "github.com/drydock/drydock/internal/catalog/addon"

func init() {
	registerEksAddon(addon.Descriptor{EksName: "amazon-sagemaker-hyperpod-training-operator", Needs: []string{"cert-manager"}})
}
