//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

func TestNoEditStopsTheNodesOrLocksTheDeployerOut(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", strings.Replace(smallCluster, "min: 1}", "min: 1}, work: {instanceTypes: [m7i.large], max: 10}", 1)+
		"addons: {clusterAutoscaler: {repository: \"https://charts.example\"}}\n")
	// The autoscaler's chart is in a repository, so its stack stays out.
	for _, stack := range []string{"network", "cluster", "nodes"} {
		succeeds(t, p.cdktf("deploy", stack))
	}
	group := func(prefix string) *eks.DescribeNodegroupOutput {
		for _, name := range answered(p.AWS.EKS.ListNodegroups(t.Context(), &eks.ListNodegroupsInput{ClusterName: new("team")})).Nodegroups {
			if strings.HasPrefix(name, prefix) {
				return answered(p.AWS.EKS.DescribeNodegroup(t.Context(), &eks.DescribeNodegroupInput{ClusterName: new("team"), NodegroupName: &name}))
			}
		}
		t.Fatalf("there is no group %s", prefix)
		return nil
	}

	t.Log("a successor starts at the size that the autoscaler had reached, and is ready before the old group goes")
	answered(p.AWS.AutoScaling.SetDesiredCapacity(t.Context(), &autoscaling.SetDesiredCapacityInput{
		AutoScalingGroupName: group("work-").Nodegroup.Resources.AutoScalingGroups[0].Name, DesiredCapacity: new(int32(6)),
	}))
	contains(t, succeeds(t, p.edit("[m7i.large], max", "[m7i.large, m6i.large], max").drydock("deploy", "nodes")),
		"replace  nodeGroups.work", "replaces its machines, the new ones first", `instance_types: ["m7i.large"] -> ["m7i.large","m6i.large"]`)
	renamed := unwrapped(succeeds(t, p.edit(" work:", " batch:").cdktf("deploy", "nodes")))
	if size := *group("batch-").Nodegroup.ScalingConfig.DesiredSize; size != 6 {
		t.Errorf("the successor has %d nodes", size)
	}
	ready, going := strings.Index(renamed, "(managed/batch/group): Creation complete"), strings.Index(renamed, "aws_eks_node_group.managed_work_group_1F5E3E3B: Destroying")
	if ready < 0 || going < ready {
		t.Errorf("the group went before its successor was ready:\n%s", renamed)
	}

	t.Log("the deployer keeps its access")
	const alice = `access: {alice: {principal: "arn:aws:iam::123456789012:role/alice", policy: clusterAdmin}}, version:`
	p.refuses(t, p.try("version:", alice).everyDeploy(), "cluster.access", p.Principal(), "List yourself")

	t.Log("the version cannot go back, and the network stays under the cluster")
	p.refuses(t, p.try("1.35", "1.34").everyDeploy(), "back to 1.34")
	p.refuses(t, []*exec.Cmd{p.try("[us-west-2a, us-west-2b]", "[us-west-2b, us-west-2a]").drydock("deploy")}, "from under cluster")
	p.refuses(t, p.try(p.from("cluster:"), "").everyDestroy(), "nothing was destroyed", "would delete the cluster")
	network := answered(tfstate.Folder(p.dir+"/.state").Read(t.Context(), "team/us-west-2/network.tfstate"))
	existing := fmt.Sprintf("us-west-2b], existing: {vpcId: %s, privateSubnets: %s}}\n", network.Output("vpc_id"), answered(json.Marshal(network.Outputs["private_subnet_ids"])))
	p.refuses(t, []*exec.Cmd{p.try("us-west-2b]}\n", existing).drydock("deploy")}, "still in use by cluster")
	p.refuses(t, p.try("us-west-2b]}\n", existing+"retire: [network]\n").everyDeploy(), "from under cluster")
}
