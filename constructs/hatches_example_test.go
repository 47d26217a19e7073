package constructs_test

import (
	"fmt"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/stacks"
)

func ExampleOverride() {
	nodes := must(drydock.NewManagedNodes(newStack(), "general", drydock.ManagedNodesProps{
		Cluster: cluster, Vpc: vpc, NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7i.xlarge"}, Min: 1},
	}))
	fmt.Println(drydock.Override(nodes.Construct, drydock.OverrideOptions{
		Path: ".", Type: "aws_launch_template", Patch: drydock.Values{"enclave_options": drydock.Values{"enabled": true}},
	}))
	show(nodes.LaunchTemplate, "enclave_options")
	// Output:
	// <nil>
	// aws_launch_template.enclave_options = {"enabled":true}
}

func ExampleResources() {
	reader := must(drydock.NewWorkloadIdentity(newStack(), "reader", drydock.WorkloadIdentityProps{Cluster: cluster}))
	role := drydock.Resources(reader.Construct, "aws_iam_role")[0]
	role.AddOverride(new("max_session_duration"), 7200)
	show(role, "max_session_duration")
	// Output: aws_iam_role.max_session_duration = 7200
}

func ExampleNewModule() {
	stack := newStack()
	network := must(drydock.NewNetwork(stack, "network", drydock.NetworkProps{
		Name: "demo", Region: "us-west-2", NetworkOptions: drydock.NetworkOptions{Zones: vpc.Zones},
	}))
	_, err := drydock.NewModule(stack, "reports", drydock.ModuleProps{
		ModuleOptions: drydock.ModuleOptions{
			Source: "../examples/10-environments/terraform/reports", Inputs: drydock.Values{"retention": 30, "client_group_id": cluster.NodeSecurityGroupID},
		},
		InputsFrom: map[string]string{"vpc_id": network.Vpc.ID},
	})
	fmt.Println(err)
	// Output:
	// stack/reports: inputs.retention: "retention" is not a variable of the module; did you mean "retention_days"? Otherwise use one of client_group_id, retention_days, vpc_id
	// inputs.retention_days: is missing, and the module has no default for it; give it here, or under inputsFrom
}

func ExampleNewManifests() {
	quotas := must(drydock.NewManifests(newStack(), "quotas", drydock.ManifestsProps{
		ManifestsOptions: drydock.ManifestsOptions{Path: "../examples/10-environments/manifests", Namespace: "reports"},
	}))
	show(quotas.Resource, "name", "namespace")
	// Output:
	// helm_release.name = "quotas"
	// helm_release.namespace = "reports"
}

func ExampleNewRegistries() {
	stack := newStack()
	helm := must(stacks.NewHelmProvider(stack, "private", stacks.ClusterProviderProps{Cluster: cluster, Alias: "private"}))
	chart := must(drydock.NewChart(stack, "billing", drydock.ChartProps{
		Provider: helm, ChartOptions: drydock.ChartOptions{Chart: "billing", Repository: "https://charts.example", Version: "1.2.3"},
	}))
	must(drydock.NewRegistries(stack, "registries", drydock.RegistriesProps{
		HelmProvider: helm,
		Registries: map[string]drydock.RegistryOptions{
			"ours": {URL: "https://charts.example", Username: "deployer", Password: &drydock.SecretOptions{Secret: "ci/charts"}},
		},
	}))
	show(chart.Resource, "repository_username")
	// Output: helm_release.repository_username = "deployer"
}
