package constructs

import (
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// hasOlderProvider reports whether the stack's AWS provider comes from bindings older than a version, as the archived prebuilt ones do.
func (s resourceScope) hasOlderProvider(than string) bool {
	return slices.ContainsFunc(*cdktf.TerraformStack_Of(s.scope).AllProviders(), func(provider cdktf.TerraformProvider) bool {
		made := provider.TerraformGeneratorMetadata()
		if *provider.TerraformResourceType() != "aws" || made == nil || made.ProviderVersion == nil {
			return false
		}
		own, err := version.NewVersion(*made.ProviderVersion)
		return err == nil && own.LessThan(version.Must(version.NewVersion(than)))
	})
}
