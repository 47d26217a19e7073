package constructs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/chartdir"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/helm/release"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// HyperPodChartOptions are the `hyperpod.chart` section of drydock.yaml. AWS
// publishes the chart only in git, so `drydock fetch` gets it unless Path is set.
type HyperPodChartOptions struct {
	// Path is your own copy of the chart's folder.
	Path string `yaml:"path" read:"path"`
	// Repository is the git repository to fetch from. Default: AWS's sagemaker-hyperpod-cli.
	Repository string `yaml:"repository"`
	// Commit is the full hash of the commit to fetch. Default: the one that Drydock pins.
	Commit string `yaml:"commit"`
	// ImageRegistry replaces the host of the public images that the chart allows to be moved. Default: their own, or `imageMirror` in
	// drydock.yaml.
	ImageRegistry string `yaml:"imageRegistry"`
	// Values are Helm values, merged over those that Drydock sets.
	Values Values `yaml:"values"`
}

// WithDefaults returns the options with every default filled in.
func (o HyperPodChartOptions) WithDefaults() HyperPodChartOptions {
	o.Repository = cmp.Or(o.Repository, hyperpod.ChartRepository)
	o.Commit = cmp.Or(o.Commit, hyperpod.ChartCommit)
	return o
}

var (
	gitCommit     = check.NewFormat(`[0-9a-f]{40}`, "a full commit hash", "give all 40 digits, since a branch or a tag can move")
	gitRepository = check.NewFormat(`(https?|ssh|file)://\S+|git@\S+`, "the address of a git repository", "start it with https://, ssh:// or file://")

	// healthAgentRegions have a copy of the health agent's image. Others pull it from us-east-1.
	healthAgentRegions = strings.Fields(`us-east-1 us-east-2 us-west-1 us-west-2 eu-central-1 eu-north-1 eu-west-1 eu-west-2 eu-south-2
		ap-northeast-1 ap-south-1 ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ca-central-1 sa-east-1`)
)

func (o HyperPodChartOptions) validate(region string) fault.List {
	var faults fault.List
	if o.Path != "" {
		if _, err := chartdir.Digest(o.Path); err != nil {
			faults.Add(fault.At("path"), o.Path, err.Error(), "give the folder "+hyperpod.ChartPath+" of a checkout, or leave it out and run `drydock fetch`")
		}
	}
	gitRepository.Check(&faults, fault.At("repository"), o.Repository)
	gitCommit.Check(&faults, fault.At("commit"), o.Commit)
	check.Registry.Check(&faults, fault.At("imageRegistry"), o.ImageRegistry)
	o.Values.check(&faults)
	if _, tuned := o.Values["health-monitoring-agent"]; check.Region.Matches(region) && !slices.Contains(healthAgentRegions, region) && !tuned {
		faults.Warn(nil, "", "has no health agent image in "+region+", so nodes pull it from us-east-1", "check that HyperPod is offered here; without internet, set the value health-monitoring-agent.hmaimage")
	}
	return faults
}

var hyperPodImages = map[string]string{
	"mpi-operator.mpiOperator.image.repository":  "docker.io/mpioperator/mpi-operator",
	"training-operators.image.repository":        "docker.io/kubeflow/training-operator",
	"nvidia-device-plugin.image.repository":      devicePlugins[NvidiaDevice].Chart.Images[0].Repository,
	"aws-efa-k8s-device-plugin.image.repository": devicePlugins[EfaDevice].Chart.Images[0].Repository,
}

// dependencies installs the chart. It cannot wait for its pods: SageMaker wants it before there are nodes.
func (h hyperPodBuilder) dependencies() dependable {
	s := h.child("dependencies").using(h.HelmProvider)
	config := s.releaseConfig(hyperpod.Release, ChartOptions{Namespace: "kube-system", Wait: new(false), Values: h.chartValues().with(h.Chart.Values)})
	config.DependencyUpdate = true
	if h.Chart.Path != "" {
		config.Chart = tftext.Ptr("./" + s.copyChart(h.Chart.Path))
		return release.NewRelease(s.scope, new("release"), config)
	}
	s.useFetched(config, path.Join(h.ChartsDir, hyperpod.ChartFolder(h.Chart.Commit)),
		"HyperPod's dependency chart is not here. Run `drydock fetch`, as `make deploy` does, or set hyperpod.chart.path.")
	return release.NewRelease(s.scope, new("release"), config)
}

// chartValues make the chart the one owner of the device plugins. Its own lists
// of instance types and tolerations would miss newer types, groups with taints,
// and the cluster's ordinary nodes.
func (h hyperPodBuilder) chartValues() Values {
	var gpuTypes, efaTypes []string
	for _, group := range h.InstanceGroups {
		hardware := group.hardware()
		if hardware.Accelerator == Nvidia {
			gpuTypes = append(gpuTypes, group.InstanceType)
		}
		if hardware.EfaInterfaces > 0 {
			efaTypes = append(efaTypes, group.InstanceType)
		}
	}
	for _, group := range h.OtherNodes {
		if group.Efa {
			efaTypes = append(efaTypes, group.InstanceTypes...)
		}
	}
	sorted := func(types []string) []string { return slices.Compact(slices.Sorted(slices.Values(types))) }
	nodesWith := func(label string, values []string) Values {
		return Values{"matchExpressions": []Values{{"key": label, "operator": "In", "values": values}}}
	}
	gpuNodes := []Values{nodesWith(nvidiaPluginLabel, []string{"true"})}
	if len(gpuTypes) > 0 {
		gpuNodes = append(gpuNodes, nodesWith("node.kubernetes.io/instance-type", sorted(gpuTypes)))
	}
	efa := Values{"tolerations": everyTaint}
	if len(efaTypes) > 0 {
		efa["supportedInstanceLabels"] = Values{"values": sorted(efaTypes)}
	}
	values := Values{
		// Left to find its region from nodes, of which there are none yet, it would take us-east-1.
		"health-monitoring-agent":   Values{"region": h.Cluster.Region},
		"aws-efa-k8s-device-plugin": efa,
		"nvidia-device-plugin": valuesAt("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms", gpuNodes).
			with(Values{"tolerations": everyTaint}),
	}
	for _, key := range slices.Sorted(maps.Keys(hyperPodImages)) {
		values = values.with(ChartSource{ImageRegistry: h.Chart.ImageRegistry}.imageValues(key, hyperPodImages[key]))
	}
	return values
}
