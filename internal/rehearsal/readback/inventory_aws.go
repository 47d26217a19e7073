package readback

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

func listNetwork(ctx context.Context, t *tally, c *awsclient.Clients) {
	if out, err := c.EC2.DescribeVpcs(ctx, nil); t.ok(err) {
		for _, item := range out.Vpcs {
			t.add("VPC", item.VpcId)
		}
	}
	if out, err := c.EC2.DescribeSubnets(ctx, nil); t.ok(err) {
		for _, item := range out.Subnets {
			t.add("subnet", item.SubnetId)
		}
	}
	if out, err := c.EC2.DescribeRouteTables(ctx, nil); t.ok(err) {
		for _, item := range out.RouteTables {
			t.add("route table", item.RouteTableId)
		}
	}
	if out, err := c.EC2.DescribeInternetGateways(ctx, nil); t.ok(err) {
		for _, item := range out.InternetGateways {
			t.add("internet gateway", item.InternetGatewayId)
		}
	}
	if out, err := c.EC2.DescribeNatGateways(ctx, nil); t.ok(err) {
		for _, item := range out.NatGateways {
			if item.State != ec2types.NatGatewayStateDeleted {
				t.add("NAT gateway", item.NatGatewayId)
			}
		}
	}
	if out, err := c.EC2.DescribeAddresses(ctx, nil); t.ok(err) {
		for _, item := range out.Addresses {
			t.add("address", item.AllocationId)
		}
	}
	if out, err := c.EC2.DescribeVpcEndpoints(ctx, nil); t.ok(err) {
		for _, item := range out.VpcEndpoints {
			if !strings.EqualFold(string(item.State), "deleted") {
				t.add("VPC endpoint", item.VpcEndpointId)
			}
		}
	}
	if out, err := c.EC2.DescribeFlowLogs(ctx, nil); t.ok(err) {
		for _, item := range out.FlowLogs {
			t.add("flow log", item.FlowLogId)
		}
	}
	if out, err := c.EC2.DescribeSecurityGroups(ctx, nil); t.ok(err) {
		for _, item := range out.SecurityGroups {
			t.add("security group", item.GroupId)
		}
	}
	if out, err := c.EC2.DescribeNetworkInterfaces(ctx, nil); t.ok(err) {
		for _, item := range out.NetworkInterfaces {
			t.add("network interface", item.NetworkInterfaceId)
		}
	}
}

func listCompute(ctx context.Context, t *tally, c *awsclient.Clients) {
	if out, err := c.EKS.ListClusters(ctx, nil); t.ok(err) {
		for _, item := range out.Clusters {
			t.add("EKS cluster", &item)
		}
	}
	if out, err := c.CloudFormation.DescribeStacks(ctx, nil); t.ok(err) {
		for _, item := range out.Stacks {
			t.add("CloudFormation stack", item.StackName)
		}
	}
	if out, err := c.AutoScaling.DescribeAutoScalingGroups(ctx, nil); t.ok(err) {
		for _, item := range out.AutoScalingGroups {
			t.add("Auto Scaling group", item.AutoScalingGroupName)
		}
	}
	if out, err := c.EC2.DescribeLaunchTemplates(ctx, &ec2.DescribeLaunchTemplatesInput{MaxResults: new(int32(200))}); t.ok(err) {
		for _, item := range out.LaunchTemplates {
			t.add("launch template", item.LaunchTemplateName)
		}
	}
	if out, err := c.EC2.DescribePlacementGroups(ctx, nil); t.ok(err) {
		for _, item := range out.PlacementGroups {
			t.add("placement group", item.GroupName)
		}
	}
	if out, err := c.EC2.DescribeVolumes(ctx, nil); t.ok(err) {
		for _, item := range out.Volumes {
			t.add("volume", item.VolumeId)
		}
	}
	if out, err := c.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: filter("instance-state-name", "running")}); t.ok(err) {
		for _, reservation := range out.Reservations {
			for _, item := range reservation.Instances {
				t.add("instance", item.InstanceId)
			}
		}
	}
}

func listStorage(ctx context.Context, t *tally, c *awsclient.Clients) {
	if out, err := c.S3.ListBuckets(ctx, nil); t.ok(err) {
		for _, item := range out.Buckets {
			t.add("bucket", item.Name)
		}
	}
	if out, err := c.FSx.DescribeFileSystems(ctx, nil); t.ok(err) {
		for _, item := range out.FileSystems {
			t.add("Lustre file system", item.FileSystemId)
		}
	}
	if out, err := c.FSx.DescribeDataRepositoryAssociations(ctx, nil); t.ok(err) {
		for _, item := range out.Associations {
			t.add("link to S3", item.AssociationId)
		}
	}
}

func listAccount(ctx context.Context, t *tally, c *awsclient.Clients) {
	if out, err := c.IAM.ListRoles(ctx, &iam.ListRolesInput{MaxItems: new(int32(1000))}); t.ok(err) {
		for _, item := range out.Roles {
			t.add("role", item.RoleName)
		}
	}
	if out, err := c.IAM.ListPolicies(ctx, &iam.ListPoliciesInput{Scope: "Local"}); t.ok(err) {
		for _, item := range out.Policies {
			t.add("policy", item.PolicyName)
		}
	}
	if out, err := c.IAM.ListInstanceProfiles(ctx, nil); t.ok(err) {
		for _, item := range out.InstanceProfiles {
			t.add("instance profile", item.InstanceProfileName)
		}
	}
	if out, err := c.IAM.ListOpenIDConnectProviders(ctx, nil); t.ok(err) {
		for _, item := range out.OpenIDConnectProviderList {
			t.add("OIDC provider", item.Arn)
		}
	}
	if out, err := c.Logs.DescribeLogGroups(ctx, nil); t.ok(err) {
		for _, item := range out.LogGroups {
			t.add("log group", item.LogGroupName)
		}
	}
}

// listKeys leaves out AWS's own keys, such as the one that it makes for the first encrypted disk.
func listKeys(ctx context.Context, t *tally, c *awsclient.Clients) {
	managed := map[string]bool{}
	if out, err := c.KMS.ListAliases(ctx, nil); t.ok(err) {
		for _, item := range out.Aliases {
			if strings.HasPrefix(aws.ToString(item.AliasName), "alias/aws/") {
				managed[aws.ToString(item.TargetKeyId)] = true
			} else {
				t.add("KMS alias", item.AliasName)
			}
		}
	}
	if out, err := c.KMS.ListKeys(ctx, nil); t.ok(err) {
		for _, item := range out.Keys {
			key, err := c.KMS.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: item.KeyId})
			if t.ok(err) && !managed[aws.ToString(item.KeyId)] && key.KeyMetadata.KeyState != kmstypes.KeyStatePendingDeletion {
				t.add("KMS key", item.KeyId)
			}
		}
	}
}
