package constructs

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

type archived struct{ cdktf.TerraformProvider }

// ToString is there because jsii takes no subclass that overrides nothing.
func (*archived) ToString() *string { return new("archived") }

func TestTheProvidersVersionIsReadFromItsBindings(t *testing.T) {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())}), new("stack"))
	cdktf.NewTerraformProvider_Override(&archived{}, stack, new("aws"), &cdktf.TerraformProviderConfig{
		TerraformResourceType:      new("aws"),
		TerraformGeneratorMetadata: &cdktf.TerraformProviderGeneratorMetadata{ProviderName: new("aws"), ProviderVersion: new("6.25.0")},
	})
	if s := (resourceScope{scope: stack}); s.hasOlderProvider("6.25.0") || !s.hasOlderProvider("6.46.0") {
		t.Error("bindings of 6.25.0 are not placed at that version")
	}
}
