package constructs_test

import (
	"testing"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/stacks"
	"github.com/drydock/drydock/test/synth"
)

// oneOfEach builds every construct, with every part that has a name of its own in the account.
func oneOfEach(stack cdktf.TerraformStack, name string) {
	scope := cdk.NewConstruct(stack, &name)
	network := must(drydock.NewNetwork(scope, "network", drydock.NetworkProps{
		Name: name, Region: "us-west-2", NetworkOptions: drydock.NetworkOptions{Zones: vpc.Zones, FlowLogs: &drydock.FlowLogOptions{}},
	}))
	own := must(drydock.NewEksCluster(scope, "eks", drydock.EksClusterProps{
		Name: name, Region: "us-west-2", Vpc: network.Vpc, EksClusterOptions: drydock.EksClusterOptions{Version: "1.35", Irsa: true},
	})).Cluster
	kubernetes := must(stacks.NewKubernetesProvider(scope, "kubernetes", stacks.ClusterProviderProps{Cluster: own, Alias: name}))
	helm := must(stacks.NewHelmProvider(scope, "helm", stacks.ClusterProviderProps{Cluster: own, Alias: name}))
	nodes := drydock.NodeGroupProps{
		Cluster: own, Vpc: network.Vpc, AwsAuth: must(drydock.NewAwsAuth(scope, "aws-auth", drydock.AwsAuthProps{Provider: kubernetes})),
		NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"g6e.12xlarge"}, Min: 1, Efa: true, Zones: vpc.Zones[:1]},
	}
	must(drydock.NewManagedNodes(scope, "managed", nodes))
	must(drydock.NewSelfManagedNodes(scope, "self-managed", nodes))
	must(drydock.NewAPIGate(scope, "api", drydock.APIGateProps{Cluster: own}))
	must(drydock.NewEksAddon(scope, "aws-efs-csi-driver", drydock.EksAddonProps{Cluster: own}))
	must(drydock.NewEbsCsi(scope, "ebs", drydock.EbsCsiProps{Cluster: own, KubernetesProvider: kubernetes}))
	must(drydock.NewClusterAutoscaler(scope, "autoscaler", drydock.ClusterAutoscalerProps{Cluster: own, HelmProvider: helm}))
	must(drydock.NewLoadBalancerController(scope, "balancers", drydock.LoadBalancerControllerProps{Cluster: own, VpcID: network.Vpc.ID, HelmProvider: helm}))
	must(drydock.NewIstio(scope, "istio", drydock.IstioProps{Cluster: own, KubernetesProvider: kubernetes, HelmProvider: helm}))
	must(drydock.NewDevicePlugin(scope, "nvidia", drydock.DevicePluginProps{Cluster: own, Device: drydock.NvidiaDevice, Provider: helm}))
	must(drydock.NewNamespace(scope, "web", drydock.NamespaceProps{Provider: kubernetes}))
	must(drydock.NewWorkloadIdentity(scope, "reader", drydock.WorkloadIdentityProps{Cluster: own, KubernetesProvider: kubernetes}))
	must(drydock.NewChart(scope, "cache", drydock.ChartProps{Provider: helm, ChartOptions: drydock.ChartOptions{Chart: "oci://registry.example/cache", Version: "1.0.0"}}))
	must(drydock.NewHyperPodCluster(scope, "hyperpod", drydock.HyperPodClusterProps{
		Cluster: own, Vpc: network.Vpc, ChartsDir: "charts", HelmProvider: helm,
		HyperPodClusterOptions: drydock.HyperPodClusterOptions{InstanceGroups: map[string]drydock.InstanceGroupOptions{"workers": {InstanceType: "ml.g5.8xlarge"}}},
	}))
	storage := must(drydock.NewHyperPodStorage(scope, "lustre", drydock.HyperPodStorageProps{
		Name: name, Vpc: network.Vpc, HyperPodStorageOptions: drydock.HyperPodStorageOptions{Repositories: map[string]drydock.RepositoryOptions{"data": {}}},
	}))
	must(drydock.NewLustreVolumes(scope, "volumes", drydock.LustreVolumesProps{
		FileSystem: storage.FileSystem, KubernetesProvider: kubernetes, LustreVolumesOptions: drydock.LustreVolumesOptions{Claims: []string{"default/data"}},
		Driver: must(drydock.NewFsxCsi(scope, "fsx", drydock.FsxCsiProps{Cluster: own, HelmProvider: helm})),
	}))
	efs := must(drydock.NewNomadEfs(scope, "efs", drydock.NomadEfsProps{
		Name: name, Vpc: network.Vpc, NomadEfsOptions: drydock.NomadEfsOptions{Volumes: map[string]drydock.EfsVolumeOptions{"cache": {}}},
	}))
	must(drydock.NewNomadCluster(scope, "nomad", drydock.NomadClusterProps{Name: name, Region: "us-west-2", Vpc: network.Vpc, Storage: &efs.Volumes}))
}

func TestTwoOfEachFitInOneStackAndOneAccount(t *testing.T) {
	model := must(tfmodel.Load(synth.Constructs(t, func(stack cdktf.TerraformStack) error {
		must(stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{Region: "us-west-2"}))
		oneOfEach(stack, "blue")
		oneOfEach(stack, "green")
		return nil
	}).Dir))
	counts, names := map[byte]int{}, map[[3]string]*tfmodel.Block{}
	for _, resource := range model.Stacks[0].Resources() {
		counts[resource.Name[0]]++
		// These are named within a role, a bucket or a cluster, and not within the account.
		within := resource.Get("role").Or(resource.Get("cluster_name")).Text() + resource.Provider().Get("alias").Text()
		name := resource.Get("name").Or(resource.Get("creation_token")).Or(resource.Get("node_group_name"))
		if resource.Type == "aws_s3_bucket" {
			name = resource.Get("bucket")
		}
		key := [3]string{resource.Type, within, name.Text()}
		if other := names[key]; other != nil && !name.Absent() {
			t.Errorf("%s and %s are both named %s", other, resource, name)
		}
		names[key] = resource
	}
	if counts['b'] != counts['g'] || counts['b'] < 150 || len(counts) != 2 {
		t.Errorf("blue has %d resources, and green %d", counts['b'], counts['g'])
	}
}
