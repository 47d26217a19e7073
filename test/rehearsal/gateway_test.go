//go:build rehearsal

package rehearsal_test

import (
	"errors"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	fsxtypes "github.com/aws/aws-sdk-go-v2/service/fsx/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/smithy-go"
)

// answered fails by panic, so that it can wrap a call.
func answered[T any](out T, err error) T {
	if err != nil {
		panic(err)
	}
	return out
}

func failure[T any](_ T, err error) error { return err }

func refusedWith(t *testing.T, err error, code string, texts ...string) {
	t.Helper()
	refusal, refused := errors.AsType[smithy.APIError](err)
	if !refused || refusal.ErrorCode() != code {
		t.Fatalf("the error is %v, not %s", err, code)
	}
	contains(t, refusal.ErrorMessage(), texts...)
}

func TestWhatIsInUseIsNotDeleted(t *testing.T) {
	t.Parallel()
	a, ctx := newAccount(t, ""), t.Context()
	c := a.AWS.EC2
	vpc := answered(c.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})).Vpc.VpcId
	subnet := *answered(c.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.0.0.0/24"), AvailabilityZone: new("us-west-2a")})).Subnet.SubnetId
	other := *answered(c.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.0.1.0/24"), AvailabilityZone: new("us-west-2b")})).Subnet.SubnetId
	group := *answered(c.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: new("used"), Description: new("-")})).GroupId
	peer := answered(c.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: new("peer"), Description: new("-")})).GroupId
	gateway := answered(c.CreateInternetGateway(ctx, nil)).InternetGateway.InternetGatewayId
	answered(c.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: gateway, VpcId: vpc}))
	everything := []ec2types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: &group}}}}
	for _, id := range []*string{&group, peer} {
		answered(c.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: id, IpPermissions: everything}))
	}

	card := answered(c.CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{SubnetId: &subnet, Groups: []string{group}})).NetworkInterface.NetworkInterfaceId
	instance := answered(c.RunInstances(ctx, &ec2.RunInstancesInput{
		ImageId: new("ami-12345678"), MinCount: new(int32(1)), MaxCount: new(int32(1)), SubnetId: &subnet, SecurityGroupIds: []string{group},
	})).Instances[0].InstanceId
	files := answered(a.AWS.FSx.CreateFileSystem(ctx, &fsx.CreateFileSystemInput{
		FileSystemType: "LUSTRE", StorageCapacity: new(int32(1200)), SubnetIds: []string{subnet}, SecurityGroupIds: []string{group},
		LustreConfiguration: &fsxtypes.CreateFileSystemLustreConfiguration{},
	})).FileSystem.FileSystemId
	role := answered(a.AWS.IAM.CreateRole(ctx, &iam.CreateRoleInput{RoleName: new("eks"), AssumeRolePolicyDocument: new(
		`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"eks.amazonaws.com"},"Action":"sts:AssumeRole"}]}`)})).Role.Arn
	answered(a.AWS.EKS.CreateCluster(ctx, &eks.CreateClusterInput{
		Name: new("demo"), RoleArn: role, ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: []string{subnet, other}, SecurityGroupIds: []string{group}},
	}))
	cli := func(args ...string) string { return succeeds(t, a.command(a.Tools.Path("aws"), args...)) }
	cli("elb", "create-load-balancer", "--load-balancer-name", "classic", "--subnets", subnet, "--security-groups", group,
		"--listeners", "Protocol=TCP,LoadBalancerPort=80,InstancePort=80")
	newer := cli("elbv2", "create-load-balancer", "--name", "newer", "--subnets", subnet, other, "--security-groups", group,
		"--query", "LoadBalancers[0].LoadBalancerArn", "--output", "text")

	deleteSubnet := func() error { return failure(c.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &subnet})) }
	deleteGroup := func(id *string) error {
		return failure(c.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: id}))
	}
	deleteVpc := func() error { return failure(c.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: vpc})) }
	detach := func() error {
		return failure(c.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: gateway, VpcId: vpc}))
	}
	holders := []string{*card, *instance, *files, "EKS cluster demo", "load balancer classic", "load balancer newer"}
	refusedWith(t, deleteSubnet(), "DependencyViolation", holders...)
	refusedWith(t, deleteGroup(&group), "DependencyViolation", append(holders, "a rule of security group "+*peer)...)
	refusedWith(t, detach(), "DependencyViolation", "load balancer classic", "load balancer newer")
	refusedWith(t, deleteVpc(), "DependencyViolation", subnet, group, *gateway)
	a.Gateway.GiveUp(subnet)
	refusedWith(t, deleteSubnet(), "RehearsalGaveUp", holders...)
	refusedWith(t, deleteSubnet(), "DependencyViolation")

	cli("elb", "delete-load-balancer", "--load-balancer-name", "classic")
	cli("elbv2", "delete-load-balancer", "--load-balancer-arn", newer[:len(newer)-1])
	answered(c.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: card}))
	answered(c.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{*instance}}))
	refusedWith(t, failure(a.AWS.FSx.DeleteFileSystem(ctx, &fsx.DeleteFileSystemInput{FileSystemId: files})), "FileSystemNotFound")
	answered(a.AWS.EKS.DeleteCluster(ctx, &eks.DeleteClusterInput{Name: new("demo")}))
	must(t, errors.Join(deleteGroup(peer), deleteGroup(&group), deleteSubnet(), detach(),
		failure(c.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &other})), deleteVpc()))
}
