package customkinds

import (
	"slices"
	"strings"
)

// AutoMode is the part of EKS. A capability goes by its type, such as "KRO".
const AutoMode = "AUTO_MODE"

// in takes the names of a group's namespaced kinds, and those of its cluster-wide ones.
func in(group, namespaced, clusterWide string) (kinds []Kind) {
	for name := range strings.FieldsSeq(namespaced) {
		kinds = append(kinds, Kind{Group: group, Name: name})
	}
	for name := range strings.FieldsSeq(clusterWide) {
		kinds = append(kinds, Kind{Group: group, Name: name, ClusterWide: true})
	}
	return kinds
}

var (
	argoCD    = in("argoproj.io", "Application ApplicationSet AppProject", "")
	nodePools = in("karpenter.sh", "", "NodePool NodeClaim")
	karpenter = slices.Concat(nodePools, in("karpenter.sh", "", "Provisioner"), in("karpenter.k8s.aws", "", "EC2NodeClass AWSNodeTemplate"))
)

var bySource = map[string][]Kind{
	AutoMode: slices.Concat(nodePools, in("eks.amazonaws.com", "TargetGroupBinding", "NodeClass IngressClassParams")),
	"ARGOCD": argoCD,
	"KRO":    in("kro.run", "", "ResourceGraphDefinition"),

	"argo-cd":                      argoCD,
	"aws-load-balancer-controller": in("elbv2.k8s.aws", "TargetGroupBinding", "IngressClassParams"),
	"base": slices.Concat(
		in("networking.istio.io", "DestinationRule EnvoyFilter Gateway ProxyConfig ServiceEntry Sidecar VirtualService WorkloadEntry WorkloadGroup", ""),
		in("security.istio.io", "AuthorizationPolicy PeerAuthentication RequestAuthentication", ""),
		in("telemetry.istio.io", "Telemetry", ""),
		in("extensions.istio.io", "WasmPlugin", ""),
	),
	"cert-manager":     in("cert-manager.io", "Certificate CertificateRequest Issuer", "ClusterIssuer"),
	"external-secrets": in("external-secrets.io", "ExternalSecret PushSecret SecretStore", "ClusterExternalSecret ClusterSecretStore"),
	"gateway-api": in("gateway.networking.k8s.io",
		"BackendTLSPolicy Gateway GRPCRoute HTTPRoute ListenerSet ReferenceGrant TCPRoute TLSRoute UDPRoute", "GatewayClass"),
	"karpenter":             karpenter,
	"karpenter-crd":         karpenter,
	"keda":                  in("keda.sh", "ScaledJob ScaledObject TriggerAuthentication", "ClusterTriggerAuthentication"),
	"kube-prometheus-stack": in("monitoring.coreos.com", "Alertmanager AlertmanagerConfig PodMonitor Probe Prometheus PrometheusRule ScrapeConfig ServiceMonitor", ""),
}
