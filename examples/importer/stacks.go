package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/stacks"

	"example.com/importer/generated/aws/provider"
	"example.com/importer/generated/aws/sqsqueue"
)

const region = "eu-west-1"

var vpc = drydock.Vpc{
	ID: "vpc-0123456789abcdef0", Zones: []string{"eu-west-1a", "eu-west-1b"},
	PrivateSubnets: map[string]string{"eu-west-1a": "subnet-0123456789abcdef0", "eu-west-1b": "subnet-0123456789abcdef1"},
}

func newStack(app cdktf.App, name string) (cdktf.TerraformStack, cdktf.TerraformProvider) {
	stack := cdktf.NewTerraformStack(app, &name)
	cdktf.NewS3Backend(stack, &cdktf.S3BackendConfig{Bucket: new("example-state"), Key: new(name + ".tfstate"), Region: new(region)})
	return stack, provider.NewAwsProvider(stack, new("aws"), &provider.AwsProviderConfig{Region: new(region), Alias: new("ireland")})
}

func platformStack(app cdktf.App) (*drydock.EksCluster, error) {
	stack, aws := newStack(app, "platform")
	eks, err := drydock.NewEksCluster(stack, "eks", drydock.EksClusterProps{
		Name: "orders", Region: region, Vpc: vpc, Provider: aws,
		EksClusterOptions: drydock.EksClusterOptions{Version: "1.36"},
	})
	if err != nil {
		return nil, err
	}
	// The escape hatch, for an argument that Drydock has no option for.
	eks.Resource.AddOverride(new("zonal_shift_config.enabled"), true)

	nodes, err := drydock.NewManagedNodes(stack, "general", drydock.ManagedNodesProps{
		Cluster: eks.Cluster, Vpc: vpc, Provider: aws,
		NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7g.large"}, Min: 2},
	})
	if err != nil {
		return nil, err
	}
	nodes.Role.AddOverride(new("description"), "The nodes that take orders")
	_, err = drydock.NewEksAddon(stack, "coredns", drydock.EksAddonProps{
		Cluster: eks.Cluster, Provider: aws, DependsOn: []cdktf.ITerraformDependable{nodes.Resource},
	})
	return eks, err
}

// workersStack is a later stack, since Kubernetes can be planned only once the cluster exists.
func workersStack(app cdktf.App, eks *drydock.EksCluster) error {
	stack, aws := newStack(app, "workers")
	if _, err := stacks.NewKubernetesProvider(stack, "kubernetes", stacks.ClusterProviderProps{Cluster: eks.Cluster}); err != nil {
		return err
	}
	gate, err := drydock.NewAPIGate(stack, "api", drydock.APIGateProps{Cluster: eks.Cluster})
	if err != nil {
		return err
	}
	queue := sqsqueue.NewSqsQueue(stack, new("orders"), &sqsqueue.SqsQueueConfig{Provider: aws, SqsManagedSseEnabled: true})
	_, err = drydock.NewWorkloadIdentity(stack, "worker", drydock.WorkloadIdentityProps{
		Cluster: eks.Cluster, Provider: aws, DependsOn: []cdktf.ITerraformDependable{gate.Resource},
		WorkloadIdentityOptions: drydock.WorkloadIdentityOptions{Permissions: drydock.Permissions{
			Allow: []drydock.Grant{{Actions: []string{"sqs:ReceiveMessage", "sqs:DeleteMessage"}, Resources: []string{*queue.Arn()}}},
		}},
	})
	return err
}
