package constructs_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/stacks"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

func networkProps() drydock.NetworkProps {
	return drydock.NetworkProps{Name: "own", Region: "us-west-2", NetworkOptions: drydock.NetworkOptions{Zones: []string{"us-west-2a", "us-west-2b"}}}
}

func TestOneStackIsOrderedWithNoDependsOn(t *testing.T) {
	stack := synth.Constructs(t, func(stack cdktf.TerraformStack) error {
		_, err := stacks.NewAwsProvider(stack, "aws", stacks.AwsProviderProps{})
		synth.Must(t, err)
		network, err := drydock.NewNetwork(stack, "network", networkProps())
		synth.Must(t, err)
		eks, err := drydock.NewEksCluster(stack, "eks", drydock.EksClusterProps{
			Name: "own", Region: "us-west-2", Vpc: network.Vpc, EksClusterOptions: drydock.EksClusterOptions{Version: "1.36"},
		})
		synth.Must(t, err)
		props := drydock.NodeGroupProps{Cluster: eks.Cluster, Vpc: network.Vpc, NodeGroupOptions: drydock.NodeGroupOptions{InstanceTypes: []string{"m7i.large"}, Min: 1}}
		_, managedErr := drydock.NewManagedNodes(stack, "a", props)
		_, selfManagedErr := drydock.NewSelfManagedNodes(stack, "b", props)
		return errors.Join(managedErr, selfManagedErr)
	}).Stack("stack")
	for _, nodes := range []string{"aws_eks_node_group.*", "aws_autoscaling_group.*"} {
		for _, prerequisite := range []string{"aws_eks_addon.*", "aws_route.*", "aws_vpc_endpoint.*", "aws_vpc_security_group_*"} {
			stack.RequireOrder(prerequisite, nodes)
		}
	}
}

func TestFailureCreatesNothingAndListsEveryFault(t *testing.T) {
	synth.Constructs(t, func(stack cdktf.TerraformStack) error {
		_, err := drydock.NewManagedNodes(stack, "gpu", drydock.ManagedNodesProps{NodeGroupOptions: drydock.NodeGroupOptions{Min: 4, Max: 2}})
		var faults *fault.Error
		if !errors.As(err, &faults) || !strings.HasPrefix(err.Error(), "stack/gpu: ") {
			t.Fatalf("got %v", err)
		}
		for _, want := range []string{"instanceTypes: ", `min: "4" exceeds max 2`, "Cluster.Name: is missing", "Vpc.vpcId: is missing"} {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q is not in:\n%v", want, err)
			}
		}
		if stack.Node().TryFindChild(new("gpu")) != nil {
			t.Error("the construct was created")
		}
		return nil
	})
}

func TestMisuseIsAnErrorAndNoPanic(t *testing.T) {
	if _, err := drydock.NewNetwork(nil, "network", networkProps()); err == nil || !strings.Contains(err.Error(), "scope is nil") {
		t.Errorf("nil scope: got %v", err)
	}
	synth.Constructs(t, func(stack cdktf.TerraformStack) error {
		cdktf.NewTerraformLocal(stack, new("taken"), "x")
		_, err := drydock.NewNetwork(stack, "taken", networkProps())
		if err == nil || !strings.Contains(err.Error(), "already a Construct") || strings.Contains(err.Error(), ".js:") {
			t.Errorf("repeated id: got %v", err)
		}
		return nil
	})
}
