package constructs

import (
	"cmp"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/chartdir"
	"github.com/drydock/drydock/internal/input/check"
)

// ChartOptions are an entry of `charts` in drydock.yaml.
type ChartOptions struct {
	// Chart is a folder or archive that starts with ./, ../ or /, an oci://
	// address, or a name in Repository. Required.
	Chart string `yaml:"chart" read:"localPath"`
	// Repository is the https:// or oci:// address of the chart's repository.
	Repository string `yaml:"repository"`
	// Version is the chart's exact version. Required unless the chart is local.
	Version string `yaml:"version"`
	// Namespace is the release's namespace, which must exist. Default: default.
	Namespace string `yaml:"namespace"`
	// ValuesFiles are files of values, which are read at synthesis. A later one wins. No tokens.
	ValuesFiles []string `yaml:"valuesFiles" read:"path" json:",omitempty"`
	// Values are the release's values, merged over those of the files.
	Values Values `yaml:"values"`
	// SecretValues maps paths in the values, such as auth.password, to secrets that are read from AWS in each plan.
	SecretValues map[string]SecretOptions `yaml:"secretValues" json:",omitempty"`
	// ServiceAccountPath is the dotted path of the values that name the chart's
	// service account, for a chart that has an identity. Default: serviceAccount.
	ServiceAccountPath string `yaml:"serviceAccountPath"`
	// Wait makes the deploy wait until the release's pods are ready. Default: true.
	Wait *bool `yaml:"wait"`
	// TimeoutSeconds is the longest that one Helm operation may take. Default: 600.
	TimeoutSeconds int `yaml:"timeoutSeconds"`
}

// WithDefaults returns the options with every default filled in.
func (o ChartOptions) WithDefaults() ChartOptions {
	o.Namespace = cmp.Or(o.Namespace, "default")
	o.ServiceAccountPath = cmp.Or(o.ServiceAccountPath, "serviceAccount")
	o.Wait = cmp.Or(o.Wait, new(true))
	o.TimeoutSeconds = cmp.Or(o.TimeoutSeconds, 600)
	return o
}

var (
	releaseName  = check.NewFormat(`[a-z0-9]([a-z0-9-]{0,51}[a-z0-9])?`, "a valid name for a Helm release", "use up to 53 lower-case letters, digits and -")
	chartName    = check.NewFormat(`\w[\w.-]*`, "the name of a chart in a repository", "give the name alone, with no prefix for the repository")
	chartVersion = check.NewFormat(`v?\d+\.\d+\.\d+([-+][\w.+-]+)?`, "an exact chart version", "give one such as 1.2.3, so that a new release upstream changes nothing unasked")
)

// Validate reports what is wrong with the options for the named release.
// It reads a local chart and the files of values, relative to the working directory.
func (o ChartOptions) Validate(name string) fault.List {
	o = o.WithDefaults()
	var faults fault.List
	releaseName.Require(&faults, nil, name)
	o.checkSource(&faults)
	check.Namespace.Check(&faults, fault.At("namespace"), o.Namespace)
	o.checkValues(&faults)
	check.Between(&faults, fault.At("timeoutSeconds"), o.TimeoutSeconds, 1, 24*3600)
	return faults
}

func (o ChartOptions) checkSource(faults *fault.List) {
	const forms = "give a path that starts with ./, an oci:// address, or a name together with repository"
	chart, repository, version := fault.At("chart"), fault.At("repository"), fault.At("version")
	local, oci := check.IsLocalPath(o.Chart), strings.HasPrefix(o.Chart, "oci://")
	if (local || oci) && o.Repository != "" {
		faults.Add(repository, o.Repository, "is not used, since chart says where the chart is", "remove it")
	}
	switch {
	case o.Chart == "":
		faults.Add(chart, "", "is missing", forms)
	case local:
		if _, err := chartdir.Digest(o.Chart); err != nil {
			faults.Add(chart, o.Chart, err.Error(), "give the path of a chart's folder or archive")
		}
		if o.Version != "" {
			faults.Add(version, o.Version, "is not used, since a local chart has its own", "remove it")
		}
	case oci:
		check.URL(faults, chart, o.Chart, "oci")
		chartVersion.Require(faults, version, o.Version)
	case o.Repository == "":
		faults.Add(chart, o.Chart, "does not say where the chart is", forms)
	default:
		chartName.Check(faults, chart, o.Chart)
		check.URL(faults, repository, o.Repository, "https", "http", "oci")
		chartVersion.Require(faults, version, o.Version)
	}
}

// ValidateIdentity reports options that would keep the chart's pods from
// getting the role of the given service account.
func (o ChartOptions) ValidateIdentity(namespace, serviceAccount string) fault.List {
	var faults fault.List
	if check.Known(o.Namespace) && check.Known(namespace) && o.Namespace != namespace {
		faults.Add(fault.At("namespace"), o.Namespace, "is not "+namespace+", where the chart's identity is", "leave it out, or move the identity")
	}
	o.merged(new(fault.List)).checkAccountName(&faults, o.WithDefaults().ServiceAccountPath+".name", serviceAccount)
	return faults
}
