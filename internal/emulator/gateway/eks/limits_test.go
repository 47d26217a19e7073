package eks_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"slices"
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func TestClustersThatEKSRefuses(t *testing.T) {
	client, _ := withCluster(t)
	create := func(change func(*api.CreateClusterInput)) string {
		in := clusterInput("role", "a", "b")
		in.Name = new("second")
		change(in)
		return code(client.CreateCluster(t.Context(), in))
	}
	services := func(cidr string) string {
		return create(func(in *api.CreateClusterInput) {
			in.KubernetesNetworkConfig = &types.KubernetesNetworkConfigRequest{ServiceIpv4Cidr: &cidr}
		})
	}
	equal(t, "a barred zone", create(func(in *api.CreateClusterInput) { in.ResourcesVpcConfig.SubnetIds[0] = "use1-az3" }), "UnsupportedAvailabilityZoneException")
	equal(t, "an ancient version", create(func(in *api.CreateClusterInput) { in.Version = new("1.15") }), "InvalidParameterException")
	equal(t, "services in the VPC's range", services("10.0.0.0/16"), "InvalidParameterException")
	equal(t, "services in a public range", services("11.0.0.0/16"), "InvalidParameterException")
	equal(t, "services beside the VPC", services("10.1.0.0/16"), "")
	moved := &api.UpdateClusterConfigInput{Name: demo, ResourcesVpcConfig: &types.VpcConfigRequest{SubnetIds: []string{"a", "b", "c"}}}
	equal(t, "another set of zones", code(client.UpdateClusterConfig(t.Context(), moved)), "InvalidParameterException")
	equal(t, "an unknown add-on", code(client.CreateAddon(t.Context(), &api.CreateAddonInput{ClusterName: demo, AddonName: new("ebs-csi-driver")})), "InvalidParameterException")
}

func groupInput(instanceType string) *api.CreateNodegroupInput {
	return &api.CreateNodegroupInput{
		ClusterName: demo, NodegroupName: new("general"), NodeRole: new("arn:aws:iam::1:role/nodes"), Subnets: []string{"a"}, InstanceTypes: []string{instanceType},
		ScalingConfig: &types.NodegroupScalingConfig{MinSize: new(int32(1)), MaxSize: new(int32(3)), DesiredSize: new(int32(1))},
	}
}

func TestNodeGroupsThatEKSRefuses(t *testing.T) {
	client, _ := withCluster(t)
	ctx, group := t.Context(), groupInput("m7g.large")
	equal(t, "an ARM type on the default image", code(client.CreateNodegroup(ctx, group)), "InvalidParameterException")
	group.AmiType, group.Version = types.AMITypesAl2023Arm64Standard, new("1.36")
	equal(t, "nodes ahead of the control plane", code(client.CreateNodegroup(ctx, group)), "InvalidParameterException")
	group.Version = nil
	ok(client.CreateNodegroup(ctx, group))
	raised := &api.UpdateNodegroupConfigInput{ClusterName: demo, NodegroupName: group.NodegroupName, ScalingConfig: &types.NodegroupScalingConfig{MinSize: new(int32(2))}}
	equal(t, "a minimum above the desired size", code(client.UpdateNodegroupConfig(ctx, raised)), "InvalidParameterException")

	entry := &api.CreateAccessEntryInput{ClusterName: demo, PrincipalArn: group.NodeRole}
	equal(t, "an entry beside the one that EKS made", code(client.CreateAccessEntry(ctx, entry)), "ResourceInUseException")
	ok(client.DeleteNodegroup(ctx, &api.DeleteNodegroupInput{ClusterName: demo, NodegroupName: group.NodegroupName}))
	equal(t, "one after the group has gone", code(client.CreateAccessEntry(ctx, entry)), "")
}

// hostile is a data plane on which nothing works.
type hostile struct{ eks.DataPlane }

func (hostile) Launch(context.Context, string) error { return errors.New("no route") }

func TestTheDataPlaneFailsAGroupAndEntriesAdmit(t *testing.T) {
	service := eks.New(awsclient.Place{Account: "1", Region: "us-west-2"}, oneServer, &account{groups: map[string]eks.Scaling{}}, &unjudged.Ledger{})
	service.Attach(hostile{})
	server := httptest.NewServer(service)
	defer server.Close()
	client, ctx := awsclient.Local(server.URL, "us-west-2").EKS, t.Context()
	ok(client.CreateCluster(ctx, clusterInput("role", "a", "b")))
	ok(client.CreateNodegroup(ctx, groupInput("m7i.large")))
	group := ok(client.DescribeNodegroup(ctx, &api.DescribeNodegroupInput{ClusterName: demo, NodegroupName: new("general")})).Nodegroup
	equal(t, "the status", group.Status, types.NodegroupStatusCreateFailed)
	equal(t, "the reason", *group.Health.Issues[0].Message, "instances failed to join the kubernetes cluster: no route")

	const admin = "arn:aws:iam::1:role/admin"
	withPath := new("arn:aws:iam::1:role/team/admin")
	equal(t, "admission with no entry", service.Admit("demo", admin).Admitted, false)
	ok(client.CreateAccessEntry(ctx, &api.CreateAccessEntryInput{ClusterName: demo, PrincipalArn: withPath}))
	equal(t, "admission with one", service.Admit("demo", admin).Admitted, true)
	equal(t, "rights with no policy", len(service.Admit("demo", admin).Groups), 0)
	ok(client.AssociateAccessPolicy(ctx, &api.AssociateAccessPolicyInput{
		ClusterName: demo, PrincipalArn: withPath, AccessScope: &types.AccessScope{Type: "cluster"},
		PolicyArn: new("arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"),
	}))
	equal(t, "rights with the admin's", slices.Contains(service.Admit("demo", admin).Groups, "system:masters"), true)
}
