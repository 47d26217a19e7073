package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/input/check"
)

// IstioMode is how pods join the mesh.
type IstioMode string

// The modes.
const (
	IstioSidecar IstioMode = "sidecar"
	IstioAmbient IstioMode = "ambient"
)

// IstioGateway says who can reach the ingress gateway's load balancer.
type IstioGateway string

// The kinds of gateway.
const (
	NoGateway       IstioGateway = "none"
	InternalGateway IstioGateway = "internal"
	PublicGateway   IstioGateway = "public"
)

// The namespaces that an Istio creates.
const (
	IstioNamespace        = "istio-system"
	IstioGatewayNamespace = "istio-ingress"
)

const (
	istioRepository = "https://blob.istio.io/istio-release/charts"
	istioVersion    = "1.31.3"
)

// IstioOptions are the `addons.istio` section of drydock.yaml.
type IstioOptions struct {
	// ChartSource holds for all of Istio's charts, which must be at one version.
	ChartSource `yaml:",inline"`
	// Mode is Istio's data plane mode: sidecar or ambient. Default: sidecar.
	Mode IstioMode `yaml:"mode"`
	// Inject lists the namespaces whose pods join the mesh. No tokens.
	Inject []string `yaml:"inject"`
	// Gateway is the kind of load balancer in front of an ingress gateway: public, internal or none. With none there is no gateway. Default: none.
	Gateway IstioGateway `yaml:"gateway"`
	// Values are Helm values, merged over Drydock's, under the name of each chart: base, istiod, gateway, cni and ztunnel.
	Values map[string]Values `yaml:"values"`
}

// WithDefaults returns the options with every default filled in.
func (o IstioOptions) WithDefaults() IstioOptions {
	o.Version = cmp.Or(o.Version, istioVersion)
	o.Mode = cmp.Or(o.Mode, IstioSidecar)
	o.Gateway = cmp.Or(o.Gateway, NoGateway)
	return o
}

// NamespaceLabels are the labels that put a namespace in the mesh.
func (o IstioOptions) NamespaceLabels() map[string]string {
	if o.Mode == IstioAmbient {
		return map[string]string{"istio.io/dataplane-mode": "ambient"}
	}
	return map[string]string{"istio-injection": "enabled"}
}

// charts lists the charts in the order that they must be installed in.
func (o IstioOptions) charts() []string {
	charts := []string{"base", "istiod"}
	if o.Mode == IstioAmbient {
		charts = append(charts, "cni", "ztunnel")
	}
	if o.WithDefaults().Gateway != NoGateway {
		charts = append(charts, "gateway")
	}
	return charts
}

var retiredIstioHosts = []string{"istio-release.storage.googleapis.com", "gcr.io/istio-release", "registry.istio.io"}

// istioSupports gives the oldest and newest Kubernetes minor version for each of Istio's.
var istioSupports = map[string][2]int{"1.29": {31, 35}, "1.30": {32, 36}, "1.31": {32, 36}, "1.32": {33, 37}}

func (o IstioOptions) validateFor(kubernetesVersion string) fault.List {
	o = o.WithDefaults()
	faults := o.validate()
	for _, retired := range retiredIstioHosts {
		if strings.Contains(o.Repository, retired) {
			faults.Add(fault.At("repository"), o.Repository, "is retired, and has no current release", "leave it out, or use "+istioRepository)
		}
	}
	supported, known := istioSupports[o.Version[:max(strings.LastIndex(o.Version, "."), 0)]]
	if minor, ok := eksfacts.Minor(kubernetesVersion); ok && known && (minor < supported[0] || minor > supported[1]) {
		faults.Warn(fault.At("version"), o.Version, fmt.Sprintf("supports Kubernetes 1.%d to 1.%d, not %s", supported[0], supported[1], kubernetesVersion), "choose a release of Istio that does")
	}
	check.OneOf(&faults, fault.At("mode"), o.Mode, IstioSidecar, IstioAmbient)
	check.OneOf(&faults, fault.At("gateway"), o.Gateway, PublicGateway, InternalGateway, NoGateway)
	check.Each(&faults, fault.At("inject"), o.Inject, func(path fault.Path, namespace string) {
		check.Namespace.Check(&faults, path, namespace)
		if slices.Contains([]string{"kube-system", IstioNamespace, IstioGatewayNamespace}, namespace) {
			faults.Add(path, namespace, "holds pods that the mesh itself needs", "remove it")
		}
	})
	for _, chart := range slices.Sorted(maps.Keys(o.Values)) {
		if !slices.Contains(o.charts(), chart) {
			faults.Add(fault.At("values", chart), chart, "is not one of the Istio charts in use", check.Choose(chart, o.charts()))
		}
		o.Values[chart].check(&faults)
	}
	if o.Gateway == InternalGateway {
		checkStaysInternal(&faults, o.Values["gateway"])
	}
	return faults
}

// checkStaysInternal refuses values that would delete the annotation which keeps the gateway's load balancer private.
func checkStaysInternal(faults *fault.List, values Values) {
	const problem, remedy = "would delete Drydock's annotations, which keep the gateway off the internet", "give it a value, remove the key, or set gateway to public"
	path := fault.At("values", "gateway")
	for _, key := range []string{"service", "annotations"} {
		value, given := values[key]
		path = append(path, key)
		var isMap bool
		if values, isMap = asValues(value); given && !isMap {
			faults.Add(path, "", problem, remedy)
		}
	}
	const internal = "service.beta.kubernetes.io/aws-load-balancer-internal"
	if value, given := values[internal]; given && (value == nil || value == "") {
		faults.Add(append(path, internal), "", problem, remedy)
	}
}
