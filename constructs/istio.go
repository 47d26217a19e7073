package constructs

import (
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/installer"
)

// istioReplicas keep injection and ingress going when a node is lost.
const istioReplicas = 2

// istioMesh describes istiod. The other charts come from the same place, at the same version.
var istioMesh = addon.Descriptor{
	Path:   fault.At("addons", "istio"),
	ID:     "istio",
	Groups: []string{"istio.io"},
	Chart: addon.Chart{
		Repository: istioRepository, Name: "istiod", Version: istioVersion, Release: istioReleases["istiod"],
		Images: []addon.Image{{Key: "global.hub", Repository: "docker.io/istio", OtherKeys: []string{"hub"}}},
	},
	Namespace:   IstioNamespace,
	Pods:        addon.Pods{Replicas: istioReplicas},
	WebhookPort: 15017,
	Tier:        addon.Mesh,
}

func init() { installer.Register(istioMesh, IstioOptions.resolve) }

func (o IstioOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveChart(d, p, o.validateFor(p.KubernetesVersion))
	a.Releases, a.Namespaces = append(a.Releases, istioReleases["base"]), []string{IstioNamespace}
	if o.WithDefaults().Gateway != NoGateway {
		a.Namespaces = append(a.Namespaces, IstioGatewayNamespace)
		a.Pods.Replicas += istioReplicas
	}
	if o.Gateway == PublicGateway && p.NoPublicSubnets {
		a.Faults.Add(fault.At("gateway"), string(o.Gateway), "needs public subnets, and the network lists none",
			"list them in network.existing.publicSubnets, or use internal")
	}
	// They get the label as namespaces of the platform, so that one resource owns all of a namespace's labels.
	a.Labels, o.Inject = installer.NamespaceLabels{Option: "inject", Namespaces: o.Inject, Labels: o.NamespaceLabels()}, nil
	a.Install = func(s installer.Stack) ([]dependable, error) {
		props := IstioProps{IstioOptions: o, Cluster: s.Cluster.(Cluster), DependsOn: s.DependsOn}
		if o.Gateway == InternalGateway {
			props.VpcCidr = s.VpcCidr()
		}
		if release, installed := s.Installed[loadBalancerController.ID]; installed {
			props.LoadBalancerController = &LoadBalancerController{Resource: release[0].(cdktf.TerraformResource)}
		}
		built, err := NewIstio(s.Scope, s.ID, props)
		if err != nil {
			return nil, err
		}
		return built.Ready, nil
	}
	return a
}

// IstioProps configure an Istio.
type IstioProps struct {
	// IstioOptions' Inject must name only namespaces that exist and that no
	// Terraform resource owns. Give the others NamespaceLabels instead.
	IstioOptions
	Cluster Cluster
	// LoadBalancerController makes the gateway's load balancer, which then sends
	// traffic straight to pods. Default: Kubernetes' own controller makes it.
	LoadBalancerController *LoadBalancerController
	// VpcCidr is the range that an internal gateway admits. Default: the private ranges.
	VpcCidr string

	KubernetesProvider cdktf.TerraformProvider
	HelmProvider       cdktf.TerraformProvider
	// DependsOn should name coredns.
	DependsOn []cdktf.ITerraformDependable
}

// Istio is the Istio service mesh.
type Istio struct {
	Construct cdk.Construct
	// Releases holds each helm_release by its chart's name.
	Releases map[string]cdktf.TerraformResource
	// Ready must precede the pods that join the mesh, and Istio's custom resources.
	Ready []cdktf.ITerraformDependable
}

// NewIstio creates Istio's namespaces and its releases, each after the one before.
func NewIstio(scope cdk.Construct, id string, props IstioProps) (*Istio, error) {
	faults := props.validateFor(props.Cluster.Version)
	check.Cidr(&faults, fault.At("VpcCidr"), props.VpcCidr)
	props.IstioOptions = props.WithDefaults()

	return build(within(scope, props.KubernetesProvider, props.DependsOn), id, faults, func(s resourceScope) *Istio {
		istio := &Istio{Construct: s.scope, Releases: map[string]cdktf.TerraformResource{}}
		if controller := props.LoadBalancerController; controller != nil {
			s = s.waitingFor(controller.Resource)
		}
		system := s.child("system").namespace(IstioNamespace, NamespaceOptions{}, nil)
		// Each release waits until its pods are ready. So istiod's webhook is there
		// to give the gateway's pods their image, which the chart leaves as "auto".
		var previous []dependable
		for _, name := range props.charts() {
			chart, namespace := addon.Chart{Repository: istioRepository, Name: name, Release: istioReleases[name]}, system.Name
			if name == "gateway" {
				namespace = s.child("ingress").namespace(IstioGatewayNamespace, NamespaceOptions{}, nil).Name
			}
			release := s.child(name).using(props.HelmProvider).waitingFor(previous...).
				install(chart, namespace, props.ChartSource, props.valuesOf(name), props.Values[name])
			istio.Releases[name], previous = release, []dependable{release}
		}
		istio.Ready = previous
		members := s.child("inject").waitingFor(previous...)
		for _, name := range props.Inject {
			istio.Ready = append(istio.Ready, members.child(name).namespace(name, NamespaceOptions{Existing: true, Labels: props.NamespaceLabels()}, nil).Resource)
		}
		return istio
	})
}

// istioReleases are named as in Istio's documentation, whose examples select the gateway by `istio: ingressgateway`.
var istioReleases = map[string]string{
	"base": "istio-base", "istiod": "istiod", "cni": "istio-cni", "ztunnel": "ztunnel", "gateway": "istio-ingressgateway",
}

func (p IstioProps) valuesOf(chart string) Values {
	switch chart {
	case "base":
		return Values{"defaultRevision": "default"}
	case "gateway":
		return p.gatewayValues()
	}
	values := p.mirrorValues(istioMesh.Chart)
	if p.Mode == IstioAmbient {
		values["profile"] = "ambient"
	}
	if chart == "istiod" {
		values["tolerations"] = p.Cluster.tolerations()
		if !atMostOne(p.Values[chart]["autoscaleMax"]) {
			// Half, rounded down: a lone pod is awaited, and two can be upgraded where there is no room for a third.
			values["autoscaleMin"], values["rollingMaxUnavailable"] = istioReplicas, "50%"
		}
	}
	return values
}

func (p IstioProps) gatewayValues() Values {
	service := Values{"annotations": p.gatewayAnnotations()}
	if p.Gateway == InternalGateway { // either controller would open its ports to every address
		service["loadBalancerSourceRanges"] = []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"}
		if p.VpcCidr != "" {
			service["loadBalancerSourceRanges"] = []string{p.VpcCidr}
		}
		if p.VpcCidr != "" && p.Cluster.PodCidr != "" {
			service["loadBalancerSourceRanges"] = []string{p.VpcCidr, p.Cluster.PodCidr}
		}
	}
	values := Values{"tolerations": p.Cluster.tolerations(), "service": service}
	if scaling, _ := asValues(p.Values["gateway"]["autoscaling"]); !atMostOne(scaling["maxReplicas"]) {
		values["autoscaling"] = Values{"minReplicas": istioReplicas}
	}
	return values
}

// atMostOne knows the user's upper limit that Drydock's lower one would exceed.
func atMostOne(limit any) bool { return fmt.Sprint(limit) == "1" }

// gatewayAnnotations ask for a network load balancer.
func (p IstioProps) gatewayAnnotations() map[string]string {
	const prefix = "service.beta.kubernetes.io/aws-load-balancer-"
	if p.LoadBalancerController == nil {
		annotations := map[string]string{prefix + "type": "nlb", prefix + "cross-zone-load-balancing-enabled": "true"}
		if p.Gateway == InternalGateway {
			annotations[prefix+"internal"] = "true"
		}
		return annotations
	}
	scheme := "internal"
	if p.Gateway == PublicGateway {
		scheme = "internet-facing"
	}
	annotations := map[string]string{
		prefix + "type": "external", prefix + "nlb-target-type": "ip", prefix + "scheme": scheme,
		prefix + "attributes": "load_balancing.cross_zone.enabled=true",
	}
	if p.Cluster.IPv6 { // no other kind takes IPv6 targets
		annotations[prefix+"ip-address-type"] = "dualstack"
	}
	return annotations
}
