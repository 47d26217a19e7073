package config

import "github.com/drydock/drydock/constructs"

// Addons is the `addons` section. An add-on whose field is a pointer is off unless it is named.
type Addons struct {
	constructs.ClusterAddonOptions `yaml:",inline"`
	// Coredns tunes coredns, which every cluster with nodes has.
	Coredns constructs.AddonOptions `yaml:"coredns"`

	EbsCsi             *constructs.EbsCsiOptions       `yaml:"ebsCsi"`
	EfsCsi             *constructs.EksAddonOptions     `yaml:"efsCsi"`
	SnapshotController *constructs.EksAddonOptions     `yaml:"snapshotController"`
	CloudWatch         *constructs.EksAddonOptions     `yaml:"cloudWatch"`
	MetricsServer      *constructs.EksAddonOptions     `yaml:"metricsServer"`
	CertManager        *constructs.CertManagerOptions  `yaml:"certManager"`
	ExternalDNS        *constructs.ExternalDNSOptions  `yaml:"externalDns"`
	MountpointS3       *constructs.MountpointS3Options `yaml:"mountpointS3"`
	// Eks holds any other EKS add-on, under EKS's name for it.
	Eks map[string]constructs.EksAddonOptions `yaml:"eks"`

	ClusterAutoscaler      *constructs.ClusterAutoscalerOptions      `yaml:"clusterAutoscaler"`
	Karpenter              *constructs.KarpenterOptions              `yaml:"karpenter"`
	LoadBalancerController *constructs.LoadBalancerControllerOptions `yaml:"loadBalancerController"`
	Istio                  *constructs.IstioOptions                  `yaml:"istio"`
	ExternalSecrets        *constructs.ExternalSecretsOptions        `yaml:"externalSecrets"`
	GatewayAPI             *constructs.GatewayAPIOptions             `yaml:"gatewayApi"`
	ArgoCD                 *constructs.ArgoCDOptions                 `yaml:"argoCd"`
	ManagedPrometheus      *constructs.ManagedPrometheusOptions      `yaml:"managedPrometheus"`

	NodeTerminationHandler NodeTerminationHandler `yaml:"nodeTerminationHandler"`

	NvidiaDevicePlugin DevicePlugin `yaml:"nvidiaDevicePlugin"`
	NeuronDevicePlugin DevicePlugin `yaml:"neuronDevicePlugin"`
	EfaDevicePlugin    DevicePlugin `yaml:"efaDevicePlugin"`
}

// DevicePlugin tunes a plugin, which is installed when a node group needs it.
type DevicePlugin struct {
	constructs.DevicePluginOptions `yaml:",inline"`
	// Enabled, if false, leaves the plugin to something else, such as an operator. Default: true.
	Enabled *bool `yaml:"enabled"`
}
