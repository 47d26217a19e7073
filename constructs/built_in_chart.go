package constructs

import (
	"cmp"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
)

// ChartSource says where a built-in chart and its images come from.
type ChartSource struct {
	// Version is the chart's exact version. Default: the one that Drydock pins.
	Version string `yaml:"version"`
	// Repository is an https:// or oci:// address that has the chart under its usual name. Default: its makers'.
	Repository string `yaml:"repository"`
	// ImageRegistry replaces the host of each image, and may have a path.
	// Default: the chart's own, or `imageMirror` in drydock.yaml.
	ImageRegistry string `yaml:"imageRegistry"`
}

func (s ChartSource) validate() fault.List {
	var faults fault.List
	chartVersion.Check(&faults, fault.At("version"), s.Version)
	check.URL(&faults, fault.At("repository"), s.Repository, "https", "http", "oci")
	check.Registry.Check(&faults, fault.At("imageRegistry"), s.ImageRegistry)
	return faults
}

// imageValues moves an image, given with its usual host, to ImageRegistry. With
// no registry it says nothing, so that the chart's own default holds at any version.
func (s ChartSource) imageValues(key, usual string) Values {
	if s.ImageRegistry == "" {
		return Values{}
	}
	_, path, _ := strings.Cut(usual, "/")
	return valuesAt(key, s.ImageRegistry+"/"+path)
}

// builtInChart is a chart that Drydock pins.
type builtInChart struct {
	release, namespace         string
	repository, chart, version string
}

// install lays the user's values over Drydock's.
func (s resourceScope) install(c builtInChart, source ChartSource, ours, users Values) cdktf.TerraformResource {
	return s.release(c.release, ChartOptions{
		Chart: c.chart, Namespace: c.namespace, Values: ours.with(users),
		Repository: cmp.Or(source.Repository, c.repository), Version: cmp.Or(source.Version, c.version),
	})
}

// ControllerOptions tune a built-in chart whose pods call AWS.
type ControllerOptions struct {
	ChartSource `yaml:",inline"`
	// Values are laid over Drydock's.
	Values Values `yaml:"values"`
	// Binding is podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
}

func (o ControllerOptions) validateFor(serviceAccountPath, serviceAccount string) fault.List {
	faults := o.validate()
	o.Values.check(&faults)
	o.Values.checkKeeps(&faults, serviceAccountPath+".name", serviceAccount)
	checkBinding(&faults, o.Binding)
	return faults
}
