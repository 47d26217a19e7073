//go:build rehearsal

package rehearsal_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// The security groups of two live groups go, and the control plane moves to new subnets.
func TestNodeAndClusterSettingsReachALivePlatform(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/nodes-after.yaml", nil, "--from", "test/rehearsal/testdata/nodes-before.yaml").passes(
		"destroy  nodeGroups.closing (aws_security_group.", "destroy  nodeGroups.mixed (aws_security_group.",
		"change   cluster (aws_eks_cluster.",
		"your launch template lt-0123456789abcdef0", "your prefix list pl-0123456789abcdef0",
	)
}

func TestAnExactNameAndALeakedInterface(t *testing.T) {
	t.Parallel()
	session, _, ctx := openSession(t, "testdata/nodes-existing.yaml", rehearsal.Options{Out: t.Output()})
	driver, api := session.Driver, session.Stage.AWS.EC2
	must(t, session.Synth(ctx))
	must(t, driver.Deploy(ctx, ""))

	group := driver.Platform.NodeGroups["open"]
	group.InstanceTypes = []string{"m6i.large"}
	driver.Platform.NodeGroups["open"] = group
	must(t, session.Synth(ctx))
	err := driver.Deploy(ctx, "")
	if err == nil {
		t.Fatal("the group was replaced under its own name")
	}
	contains(t, err.Error(), "change `groupName` in the same edit")
	group.GroupName = "open-2"
	driver.Platform.NodeGroups["open"] = group
	must(t, session.Synth(ctx))
	must(t, driver.Deploy(ctx, ""))

	own := &ec2.DescribeSecurityGroupsInput{Filters: awsclient.Filter("tag:Name", "settings-open")}
	answered(api.CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{
		SubnetId: &group.SubnetIDs[0], Description: new("aws-K8S-i-gone"),
		Groups: []string{*answered(api.DescribeSecurityGroups(ctx, own)).SecurityGroups[0].GroupId},
	}))
	answered(driver.Destroy(ctx, stackgraph.Addons))
	answered(driver.Destroy(ctx, stackgraph.Nodes))
	if left := answered(api.DescribeSecurityGroups(ctx, own)).SecurityGroups; len(left) > 0 {
		t.Errorf("%s is left", *left[0].GroupId)
	}
}
