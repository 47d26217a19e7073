package constructs

import (
	"cmp"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
)

// ChartSource says where a built-in chart and its images come from.
type ChartSource struct {
	// Version is the chart's exact version. Default: the one that Drydock pins.
	Version string `yaml:"version"`
	// Repository is an https:// or oci:// address that has the chart under its usual name. Default: the chart's official one.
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

// mirrorValues moves all of a chart's images.
func (s ChartSource) mirrorValues(chart addon.Chart) Values {
	values := Values{}
	for _, image := range chart.Images {
		values = values.with(s.imageValues(image.Key, image.Repository))
	}
	return values
}

// resolveChart begins the add-on of a chart, and gives the source the platform's mirror.
func (s *ChartSource) resolveChart(d addon.Descriptor, p installer.Platform, faults fault.List) installer.AddOn {
	s.ImageRegistry = cmp.Or(s.ImageRegistry, p.ImageMirror)
	return installer.AddOn{
		Descriptor: d, Faults: faults, Releases: []string{d.Chart.Release}, NeedsInternet: p.HasPrivateNodes && s.ImageRegistry == "",
	}
}

// install lays the user's values over Drydock's.
func (s resourceScope) install(c addon.Chart, namespace string, source ChartSource, ours, users Values) cdktf.TerraformResource {
	return s.release(c.Release, ChartOptions{
		Chart: c.Name, Namespace: namespace, Values: ours.with(source.mirrorValues(c)).with(users),
		Repository: cmp.Or(source.Repository, c.Repository), Version: cmp.Or(source.Version, c.Version),
	})
}

// ControllerOptions tune a built-in chart whose pods call AWS.
type ControllerOptions struct {
	ChartSource `yaml:",inline"`
	// Values are Helm values, merged over those that Drydock sets.
	Values Values `yaml:"values"`
	// Binding is how the pods get their IAM role: podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
}

func (o ControllerOptions) validateFor(d addon.Descriptor) fault.List {
	faults := o.validate()
	o.Values.check(&faults)
	o.Values.checkAccountName(&faults, d.ServiceAccount.Key+".name", d.ServiceAccount.Name)
	checkBinding(&faults, o.Binding)
	return faults
}

// resolveController is resolveChart for a chart whose pods get a role.
func (o *ControllerOptions) resolveController(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveChart(d, p, o.validateFor(d))
	a.Role = roleFor(accountOf(d), o.Binding)
	return a
}

// controller is a chart whose pods call AWS.
type controller struct {
	addon.Descriptor
	options    ControllerOptions
	helm       cdktf.TerraformProvider
	policyName string
	policy     []iampolicy.Statement
	values     Values
}

// installController creates the role and its binding, and then the release, with the account and tolerations in its values.
func (s resourceScope) installController(cluster Cluster, c controller) cdktf.TerraformResource {
	i := s.newIdentity(cluster, accountOf(c.Descriptor), c.options.Binding)
	i.allow(c.policyName, c.policy...)
	values := c.values.with(valuesAt(c.ServiceAccount.Key, i.chartValues())).with(valuesAt(c.TolerationsKey, cluster.tolerations()))
	return s.using(c.helm).waitingFor(i.bind()...).install(c.Chart, c.Namespace, c.options.ChartSource, values, c.options.Values)
}
