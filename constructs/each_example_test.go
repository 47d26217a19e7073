package constructs_test

import (
	"fmt"
	"os"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/stacks"
)

// A network and a cluster that exist already. NewNetwork and NewEksCluster return such values too.
var (
	vpc = drydock.Vpc{
		ID: "vpc-0123456789abcdef0", Zones: []string{"us-west-2a", "us-west-2b"},
		PrivateSubnets: map[string]string{"us-west-2a": "subnet-0000000000000000a", "us-west-2b": "subnet-0000000000000000b"},
	}
	cluster = drydock.Cluster{
		Name: "demo", Region: "us-west-2", Version: "1.36", Arn: "arn:aws:eks:us-west-2:123456789012:cluster/demo",
		Endpoint: "https://api.example", CertificateAuthority: "Q0E=", ServiceCidr: "172.20.0.0/16",
		NodeSecurityGroupID: "sg-00000000000000001", HyperPodSecurityGroupID: "sg-00000000000000003",
	}
)

func must[T any](built T, err error) T {
	if err != nil {
		panic(err)
	}
	return built
}

// newStack returns a stack with the three providers, in an app of its own.
func newStack() cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(&cdktf.AppConfig{Outdir: new(must(os.MkdirTemp("", "example")))}), new("stack"))
	must(stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{Region: "us-west-2"}))
	must(stacks.NewKubernetesProvider(stack, "kubernetes", stacks.ClusterProviderProps{Cluster: cluster}))
	must(stacks.NewHelmProvider(stack, "helm", stacks.ClusterProviderProps{Cluster: cluster}))
	return stack
}

// show synthesizes a resource's app, and prints some of the resource's arguments.
func show(resource cdktf.TerraformResource, arguments ...string) {
	app := cdktf.App_Of(resource)
	defer os.RemoveAll(*app.Outdir())
	app.Synth()
	for _, block := range must(tfmodel.Load(*app.Outdir())).Of(*resource.TerraformResourceType()) {
		for _, argument := range arguments {
			if block.Path() == *resource.Node().Path() {
				fmt.Printf("%s.%s = %s\n", block.Type, argument, must(block.Get(argument).MarshalJSON()))
			}
		}
	}
}

func ExampleNewNetwork() {
	network := must(drydock.NewNetwork(newStack(), "network", drydock.NetworkProps{
		Name: "demo", Region: "us-west-2",
		NetworkOptions: drydock.NetworkOptions{Zones: []string{"usw2-az1", "usw2-az2"}, Nat: drydock.NatPerZone},
	}))
	network.Resource.AddOverride(new("enable_network_address_usage_metrics"), true)
	show(network.Resource, "cidr_block", "enable_network_address_usage_metrics")
	// Output:
	// aws_vpc.cidr_block = "10.0.0.0/16"
	// aws_vpc.enable_network_address_usage_metrics = true
}

func ExampleNewEksCluster() {
	eks := must(drydock.NewEksCluster(newStack(), "eks", drydock.EksClusterProps{
		Name: "demo", Region: "us-west-2", Vpc: vpc, EksClusterOptions: drydock.EksClusterOptions{Version: "1.36"},
	}))
	eks.Resource.AddOverride(new("upgrade_policy.support_type"), "STANDARD")
	show(eks.Resource, "version", "upgrade_policy")
	// Output:
	// aws_eks_cluster.version = "1.36"
	// aws_eks_cluster.upgrade_policy = {"support_type":"STANDARD"}
}

func ExampleNewManagedNodes() {
	nodes := must(drydock.NewManagedNodes(newStack(), "general", drydock.ManagedNodesProps{
		Cluster: cluster, Vpc: vpc, NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7g.large"}, Min: 2},
	}))
	nodes.Resource.AddOverride(new("node_repair_config.enabled"), true)
	show(nodes.Resource, "ami_type", "node_repair_config")
	// Output:
	// aws_eks_node_group.ami_type = "AL2023_ARM_64_STANDARD"
	// aws_eks_node_group.node_repair_config = {"enabled":true}
}

func ExampleNewSelfManagedNodes() {
	nodes := must(drydock.NewSelfManagedNodes(newStack(), "batch", drydock.SelfManagedNodesProps{
		Cluster: cluster, Vpc: vpc, NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"c7i.xlarge"}, Max: 20, Spot: true},
	}))
	nodes.Resource.AddOverride(new("max_instance_lifetime"), 604800)
	show(nodes.Resource, "max_size", "max_instance_lifetime")
	// Output:
	// aws_autoscaling_group.max_size = 20
	// aws_autoscaling_group.max_instance_lifetime = 604800
}

func ExampleNewAwsAuth() {
	stack := newStack()
	auth := must(drydock.NewAwsAuth(stack, "aws-auth", drydock.AwsAuthProps{}))
	must(drydock.NewSelfManagedNodes(stack, "workers", drydock.SelfManagedNodesProps{
		Cluster: cluster, Vpc: vpc, AwsAuth: auth, NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7i.large"}, Min: 2},
	}))
	auth.Resource.AddOverride(new("metadata.labels.team"), "platform")
	show(auth.Resource, "metadata")
	// Output: kubernetes_config_map_v1.metadata = {"labels":{"team":"platform"},"name":"aws-auth","namespace":"kube-system"}
}

func ExampleNewAPIGate() {
	stack := newStack()
	gate := must(drydock.NewAPIGate(stack, "api", drydock.APIGateProps{Cluster: cluster}))
	must(drydock.NewNamespace(stack, "web", drydock.NamespaceProps{DependsOn: []cdktf.ITerraformDependable{gate.Resource}}))
	gate.Resource.AddOverride(new("triggers_replace"), cluster.Version)
	show(gate.Resource, "triggers_replace")
	// Output: terraform_data.triggers_replace = "1.36"
}

func ExampleNewEksAddon() {
	addon := must(drydock.NewEksAddon(newStack(), "metrics-server", drydock.EksAddonProps{Cluster: cluster}))
	addon.Resource.AddOverride(new("resolve_conflicts_on_update"), "PRESERVE")
	show(addon.Resource, "addon_name", "resolve_conflicts_on_update")
	// Output:
	// aws_eks_addon.addon_name = "metrics-server"
	// aws_eks_addon.resolve_conflicts_on_update = "PRESERVE"
}

func ExampleNewEbsCsi() {
	ebs := must(drydock.NewEbsCsi(newStack(), "ebs", drydock.EbsCsiProps{Cluster: cluster}))
	ebs.StorageClass.AddOverride(new("parameters.throughput"), "250")
	show(ebs.StorageClass, "parameters")
	// Output: kubernetes_storage_class_v1.parameters = {"csi.storage.k8s.io/fstype":"ext4","encrypted":"true","throughput":"250","type":"gp3"}
}

func ExampleNewClusterAutoscaler() {
	autoscaler := must(drydock.NewClusterAutoscaler(newStack(), "autoscaler", drydock.ClusterAutoscalerProps{Cluster: cluster}))
	autoscaler.Resource.AddOverride(new("atomic"), true)
	show(autoscaler.Resource, "chart", "atomic")
	// Output:
	// helm_release.chart = "cluster-autoscaler"
	// helm_release.atomic = true
}

func ExampleNewExternalSecrets() {
	operator := must(drydock.NewExternalSecrets(newStack(), "secrets", drydock.ExternalSecretsProps{
		Cluster: cluster, ExternalSecretsOptions: drydock.ExternalSecretsOptions{Secrets: []string{"prod/*"}},
	}))
	show(operator.Resource, "chart", "namespace")
	// Output:
	// helm_release.chart = "external-secrets"
	// helm_release.namespace = "external-secrets"
}

func ExampleNewLoadBalancerController() {
	controller := must(drydock.NewLoadBalancerController(newStack(), "balancers", drydock.LoadBalancerControllerProps{Cluster: cluster, VpcID: vpc.ID}))
	controller.Resource.AddOverride(new("max_history"), 3)
	show(controller.Resource, "chart", "max_history")
	// Output:
	// helm_release.chart = "aws-load-balancer-controller"
	// helm_release.max_history = 3
}

func ExampleNewIstio() {
	istio := must(drydock.NewIstio(newStack(), "istio", drydock.IstioProps{Cluster: cluster, IstioOptions: drydock.IstioOptions{Gateway: drydock.InternalGateway}}))
	istio.Releases["istiod"].AddOverride(new("timeout"), 900)
	show(istio.Releases["istiod"], "chart", "timeout")
	// Output:
	// helm_release.chart = "istiod"
	// helm_release.timeout = 900
}

func ExampleNewDevicePlugin() {
	plugin := must(drydock.NewDevicePlugin(newStack(), "nvidia", drydock.DevicePluginProps{Cluster: cluster, Device: drydock.NvidiaDevice}))
	plugin.Resource.AddOverride(new("wait"), false)
	show(plugin.Resource, "chart", "wait")
	// Output:
	// helm_release.chart = "nvidia-device-plugin"
	// helm_release.wait = false
}

func ExampleNewNamespace() {
	namespace := must(drydock.NewNamespace(newStack(), "web", drydock.NamespaceProps{}))
	namespace.Resource.AddOverride(new("wait_for_default_service_account"), true)
	show(namespace.Resource, "metadata", "wait_for_default_service_account")
	// Output:
	// kubernetes_namespace_v1.metadata = {"name":"web"}
	// kubernetes_namespace_v1.wait_for_default_service_account = true
}

func ExampleNewWorkloadIdentity() {
	identity := must(drydock.NewWorkloadIdentity(newStack(), "reader", drydock.WorkloadIdentityProps{
		Cluster:                 cluster,
		WorkloadIdentityOptions: drydock.WorkloadIdentityOptions{Permissions: drydock.Permissions{Policies: []string{"AmazonS3ReadOnlyAccess"}}},
	}))
	identity.Resource.AddOverride(new("permissions_boundary"), "arn:aws:iam::123456789012:policy/boundary")
	show(identity.Resource, "permissions_boundary")
	// Output: aws_iam_role.permissions_boundary = "arn:aws:iam::123456789012:policy/boundary"
}

func ExampleNewChart() {
	chart := must(drydock.NewChart(newStack(), "cache", drydock.ChartProps{
		ChartOptions: drydock.ChartOptions{Chart: "oci://registry.example/charts/cache", Version: "1.2.3", Values: drydock.Values{"replicas": 2}},
	}))
	chart.Resource.AddOverride(new("wait_for_jobs"), true)
	show(chart.Resource, "values", "wait_for_jobs")
	// Output:
	// helm_release.values = ["replicas: 2\n#\n"]
	// helm_release.wait_for_jobs = true
}

func ExampleNewGuard() {
	stack := newStack()
	must(stacks.NewLocalProvider(stack, "local"))
	guard := must(drydock.NewGuard(stack, "guard", drydock.GuardProps{Name: "demo", Region: "us-west-2"}))
	must(drydock.NewNamespace(stack, "web", drydock.NamespaceProps{Guard: guard}))
	show(guard.Resource, "lifecycle")
	// Output: terraform_data.lifecycle = {"prevent_destroy":true}
}

func ExampleNewHyperPodCluster() {
	hyperPod := must(drydock.NewHyperPodCluster(newStack(), "hyperpod", drydock.HyperPodClusterProps{
		Cluster: cluster, Vpc: vpc, ChartsDir: "../../../.charts",
		HyperPodClusterOptions: drydock.HyperPodClusterOptions{InstanceGroups: map[string]drydock.InstanceGroupOptions{"workers": {InstanceType: "ml.g5.8xlarge"}}},
	}))
	hyperPod.Resource.AddOverride(new("disable_rollback"), true)
	show(hyperPod.Resource, "name", "disable_rollback")
	// Output:
	// aws_cloudformation_stack.name = "hyperpod-demo"
	// aws_cloudformation_stack.disable_rollback = true
}

func ExampleNewHyperPodStorage() {
	storage := must(drydock.NewHyperPodStorage(newStack(), "lustre", drydock.HyperPodStorageProps{Name: "demo", Vpc: vpc}))
	storage.Resource.AddOverride(new("weekly_maintenance_start_time"), "7:03:00")
	show(storage.Resource, "storage_capacity", "weekly_maintenance_start_time")
	// Output:
	// aws_fsx_lustre_file_system.storage_capacity = 1200
	// aws_fsx_lustre_file_system.weekly_maintenance_start_time = "7:03:00"
}

func ExampleNewFsxCsi() {
	driver := must(drydock.NewFsxCsi(newStack(), "fsx", drydock.FsxCsiProps{Cluster: cluster}))
	driver.Resource.AddOverride(new("atomic"), true)
	show(driver.Resource, "chart", "atomic")
	// Output:
	// helm_release.chart = "aws-fsx-csi-driver"
	// helm_release.atomic = true
}

func ExampleNewLustreVolumes() {
	stack := newStack()
	volumes := must(drydock.NewLustreVolumes(stack, "lustre", drydock.LustreVolumesProps{
		FileSystem:           drydock.LustreFileSystem{ID: "fs-0123456789abcdef0", DNSName: "fs.example", MountName: "abcdefgh"},
		Driver:               must(drydock.NewFsxCsi(stack, "fsx", drydock.FsxCsiProps{Cluster: cluster})),
		LustreVolumesOptions: drydock.LustreVolumesOptions{Claims: []string{"default/data"}},
	}))
	volumes.Claims["default/data"].AddOverride(new("metadata.labels.team"), "ml")
	show(volumes.Claims["default/data"], "metadata")
	// Output: kubernetes_persistent_volume_claim_v1.metadata = {"labels":{"team":"ml"},"name":"data","namespace":"default"}
}

func ExampleNewNomadEfs() {
	efs := must(drydock.NewNomadEfs(newStack(), "efs", drydock.NomadEfsProps{
		Name: "demo", Vpc: vpc, NomadEfsOptions: drydock.NomadEfsOptions{Volumes: map[string]drydock.EfsVolumeOptions{"cache": {}}},
	}))
	efs.Resource.AddOverride(new("lifecycle_policy.transition_to_ia"), "AFTER_30_DAYS")
	show(efs.Resource, "encrypted", "lifecycle_policy")
	// Output:
	// aws_efs_file_system.encrypted = true
	// aws_efs_file_system.lifecycle_policy = {"transition_to_ia":"AFTER_30_DAYS"}
}

func ExampleNewNomadCluster() {
	nomad := must(drydock.NewNomadCluster(newStack(), "nomad", drydock.NomadClusterProps{Name: "demo", Region: "us-west-2", Vpc: vpc}))
	nomad.Servers.LaunchTemplate.AddOverride(new("monitoring.enabled"), true)
	show(nomad.Servers.LaunchTemplate, "instance_type", "monitoring")
	// Output:
	// aws_launch_template.instance_type = "m7i.large"
	// aws_launch_template.monitoring = {"enabled":true}
}

func ExampleNewInterfaceSweep() {
	stack := newStack()
	sweep := must(drydock.NewInterfaceSweep(stack, "interfaces", drydock.InterfaceSweepProps{Cluster: cluster}))
	nodes := must(drydock.NewManagedNodes(stack, "general", drydock.ManagedNodesProps{
		Cluster: cluster, Vpc: vpc, InterfaceSweep: sweep,
		NodeGroupOptions: drydock.NodeGroupOptions{
			InstanceTypes: []string{"m7i.large"}, Min: 2, KeyName: "ops",
			AllowFrom: map[string]drydock.IngressRule{"ssh": {Ports: []string{"22"}, Cidrs: []string{"10.200.0.0/16"}}},
		},
	}))
	show(nodes.LaunchTemplate, "key_name")
	// Output: aws_launch_template.key_name = "ops"
}
