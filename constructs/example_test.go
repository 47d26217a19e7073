package constructs_test

import (
	"errors"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/stacks"
)

func platform(app cdktf.App) error {
	stack := cdktf.NewTerraformStack(app, new("platform"))
	if _, err := stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{Region: "us-west-2"}); err != nil {
		return err
	}
	network, err := drydock.NewNetwork(stack, "network", drydock.NetworkProps{
		Name: "demo", Region: "us-west-2",
		NetworkOptions: drydock.NetworkOptions{Zones: []string{"us-west-2a", "us-west-2b"}},
	})
	if err != nil {
		return err
	}
	eks, err := drydock.NewEksCluster(stack, "eks", drydock.EksClusterProps{
		Name: "demo", Region: "us-west-2", Vpc: network.Vpc,
		EksClusterOptions: drydock.EksClusterOptions{Version: "1.36"},
	})
	if err != nil {
		return err
	}
	nodes, err := drydock.NewManagedNodes(stack, "general", drydock.ManagedNodesProps{
		Cluster: eks.Cluster, Vpc: network.Vpc,
		NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7g.large"}, Min: 2},
	})
	if err != nil {
		return err
	}
	_, err = drydock.NewEksAddon(stack, "coredns", drydock.EksAddonProps{
		Cluster: eks.Cluster, DependsOn: []cdktf.ITerraformDependable{nodes.Resource},
	})
	return err
}

func Example() {
	outDir, err := os.MkdirTemp("", "example")
	defer os.RemoveAll(outDir)
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outDir})
	if err := errors.Join(err, platform(app)); err != nil {
		fmt.Println(err)
		return
	}
	app.Synth()
	synthesized, _ := os.ReadDir(outDir + "/stacks")
	fmt.Println(synthesized[0].Name())
	// Output: platform
}
