package config

import "github.com/drydock/drydock/constructs"

// Addons is the `addons` section. An add-on whose field is a pointer is off unless it is named.
type Addons struct {
	constructs.ClusterAddonOptions `yaml:",inline"`
	// Coredns tunes CoreDNS, which every cluster with nodes has.
	Coredns constructs.AddonOptions `yaml:"coredns"`

	// EbsCsi provisions EBS volumes for PersistentVolumeClaims. Default: off.
	EbsCsi *constructs.EbsCsiOptions `yaml:"ebsCsi"`
	// EfsCsi mounts EFS file systems. Default: on with `efs`.
	EfsCsi *constructs.EksAddonOptions `yaml:"efsCsi"`
	// SnapshotController takes snapshots of volumes. Default: off.
	SnapshotController *constructs.EksAddonOptions `yaml:"snapshotController"`
	// CloudWatch sends the containers' logs and metrics to CloudWatch. Default: off.
	CloudWatch *constructs.EksAddonOptions `yaml:"cloudWatch"`
	// MetricsServer serves the figures that `kubectl top` and pod autoscalers read. Default: off.
	MetricsServer *constructs.EksAddonOptions `yaml:"metricsServer"`
	// CertManager issues TLS certificates. Default: on with HyperPod's training operator.
	CertManager *constructs.CertManagerOptions `yaml:"certManager"`
	// ExternalDNS writes Route 53 records for Services and Ingresses. Default: off.
	ExternalDNS *constructs.ExternalDNSOptions `yaml:"externalDns"`
	// MountpointS3 mounts S3 buckets as volumes. Default: off.
	MountpointS3 *constructs.MountpointS3Options `yaml:"mountpointS3"`
	// Eks holds any other EKS add-on, under EKS's name for it.
	Eks map[string]constructs.EksAddonOptions `yaml:"eks"`

	// ClusterAutoscaler grows and shrinks the node groups. Default: off.
	ClusterAutoscaler *constructs.ClusterAutoscalerOptions `yaml:"clusterAutoscaler"`
	// Karpenter launches the nodes of `nodePools`. Default: off.
	Karpenter *constructs.KarpenterOptions `yaml:"karpenter"`
	// LoadBalancerController makes load balancers for Services and Ingresses. Default: off.
	LoadBalancerController *constructs.LoadBalancerControllerOptions `yaml:"loadBalancerController"`
	// Istio is a service mesh. Default: off.
	Istio *constructs.IstioOptions `yaml:"istio"`
	// ExternalSecrets copies secrets from AWS into Kubernetes. Default: off.
	ExternalSecrets *constructs.ExternalSecretsOptions `yaml:"externalSecrets"`
	// GatewayAPI adds the resource types of Kubernetes' Gateway API. Default: off.
	GatewayAPI *constructs.GatewayAPIOptions `yaml:"gatewayApi"`
	// ArgoCD deploys applications from git. Default: off.
	ArgoCD *constructs.ArgoCDOptions `yaml:"argoCd"`
	// ManagedPrometheus has AWS scrape the cluster's metrics into a workspace. Default: off.
	ManagedPrometheus *constructs.ManagedPrometheusOptions `yaml:"managedPrometheus"`

	// NodeTerminationHandler drains a self-managed Spot node when EC2 is about to reclaim it. Default: on if there is a self-managed Spot group.
	NodeTerminationHandler NodeTerminationHandler `yaml:"nodeTerminationHandler"`

	// NvidiaDevicePlugin offers a node's GPUs to pods. Default: on if a node has any.
	NvidiaDevicePlugin DevicePlugin `yaml:"nvidiaDevicePlugin"`
	// NeuronDevicePlugin offers a node's Neuron devices to pods. Default: on if a node has any.
	NeuronDevicePlugin DevicePlugin `yaml:"neuronDevicePlugin"`
	// EfaDevicePlugin offers a node's EFA interfaces to pods. Default: on if a group has `efa`.
	EfaDevicePlugin DevicePlugin `yaml:"efaDevicePlugin"`
}

// DevicePlugin tunes a plugin, which is installed when a node group needs it.
type DevicePlugin struct {
	constructs.DevicePluginOptions `yaml:",inline"`
	// Enabled, if false, leaves the plugin to something else, such as an operator. Default: true.
	Enabled *bool `yaml:"enabled"`
}
