package live

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/catalog/subnetplan"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// Traces looks for what a stack always makes, and other tools do not. A name alone could be anybody's.
func (a *account) Traces(ctx context.Context, stack string) ([]string, error) {
	switch stackgraph.Kind(stack) {
	case stackgraph.Network:
		return a.vpcs(ctx)
	case stackgraph.Cluster:
		return a.groupTraces(ctx, "control-plane", "the cluster's")
	case stackgraph.Lustre:
		return a.groupTraces(ctx, strings.TrimPrefix(strings.TrimPrefix(stack, stackgraph.Lustre)+"-lustre", "-"), "Lustre's")
	case stackgraph.ClusterEfs:
		return a.groupTraces(ctx, stack, "EFS's")
	case stackgraph.Efs:
		return a.groupTraces(ctx, "efs", "EFS's")
	case stackgraph.Nomad:
		return a.groupTraces(ctx, "nomad-servers", "Nomad's")
	case stackgraph.Nodes:
		return a.nodeTemplates(ctx)
	case stackgraph.HyperPod:
		return a.hyperPod(ctx)
	case stackgraph.Addons:
		return a.coredns(ctx)
	default:
		return nil, nil
	}
}

// vpcs finds those that have the platform's name, and a subnet where Drydock puts its first public one.
func (a *account) vpcs(ctx context.Context) (traces []string, _ error) {
	name := a.settings.Cluster
	named, err := a.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: awsclient.Filter("tag:Name", name)})
	if err != nil {
		return nil, err
	}
	for _, vpc := range named.Vpcs {
		whole, err := netip.ParsePrefix(aws.ToString(vpc.CidrBlock))
		if err != nil || whole.Bits() > subnetplan.LongestPrefix {
			continue
		}
		subnets, err := a.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: awsclient.Filter("vpc-id", *vpc.VpcId)})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(subnets.Subnets, func(subnet ec2types.Subnet) bool {
			return aws.ToString(subnet.CidrBlock) == subnetplan.Public(whole, 0).String() && strings.HasPrefix(awsclient.Tags(subnet.Tags)["Name"], name+"-public-")
		}) {
			traces = append(traces, "the VPC "+*vpc.VpcId)
		}
	}
	return traces, nil
}

func (a *account) groups(ctx context.Context, purpose string) ([]ec2types.SecurityGroup, error) {
	name := a.settings.Cluster + "-" + purpose
	described, err := a.EC2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{
		Filters: slices.Concat(awsclient.Filter("tag:Name", name), awsclient.Filter("group-name", "drydock-"+name+"-*")),
	})
	if err != nil {
		return nil, err
	}
	return described.SecurityGroups, nil
}

func (a *account) groupTraces(ctx context.Context, purpose, whose string) (traces []string, _ error) {
	groups, err := a.groups(ctx, purpose)
	for _, group := range groups {
		traces = append(traces, whose+" security group "+*group.GroupId+" in "+aws.ToString(group.VpcId))
	}
	return traces, err
}

// nodeTemplates finds the launch templates that are named after the platform, and use its nodes' security group.
func (a *account) nodeTemplates(ctx context.Context) (traces []string, _ error) {
	groups, err := a.groups(ctx, "nodes")
	if len(groups) == 0 {
		return nil, err
	}
	templates, err := awsclient.All(ctx, ec2.NewDescribeLaunchTemplatesPaginator(a.EC2, &ec2.DescribeLaunchTemplatesInput{}),
		func(page *ec2.DescribeLaunchTemplatesOutput) []ec2types.LaunchTemplate { return page.LaunchTemplates })
	if err != nil {
		return nil, err
	}
	for _, template := range templates {
		if !strings.HasPrefix(aws.ToString(template.LaunchTemplateName), a.settings.Cluster+"-") {
			continue
		}
		latest, err := a.EC2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{
			LaunchTemplateId: template.LaunchTemplateId, Versions: []string{"$Latest"},
		})
		if err != nil {
			return nil, err
		}
		for _, version := range latest.LaunchTemplateVersions {
			if cards := version.LaunchTemplateData.NetworkInterfaces; len(cards) > 0 && slices.Contains(cards[0].Groups, *groups[0].GroupId) {
				traces = append(traces, "the node group of the launch template "+*template.LaunchTemplateName)
			}
		}
	}
	return traces, nil
}

// hyperPod finds the stacks whose cluster, under whatever name, joins the platform's.
func (a *account) hyperPod(ctx context.Context) (traces []string, _ error) {
	stacks, err := awsclient.All(ctx, cloudformation.NewDescribeStacksPaginator(a.CloudFormation, &cloudformation.DescribeStacksInput{}),
		func(page *cloudformation.DescribeStacksOutput) []cfntypes.Stack { return page.Stacks })
	if err != nil {
		return nil, err
	}
	for _, stack := range stacks {
		if !strings.HasPrefix(*stack.StackName, "hyperpod-") {
			continue
		}
		template, err := a.CloudFormation.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: stack.StackId})
		if err != nil {
			return nil, err
		}
		if strings.Contains(aws.ToString(template.TemplateBody), ":cluster/"+a.settings.Cluster+`"`) {
			traces = append(traces, "the CloudFormation stack "+*stack.StackName)
		}
	}
	return traces, nil
}

func (a *account) coredns(ctx context.Context) ([]string, error) {
	if ours, err := a.groups(ctx, "control-plane"); len(ours) == 0 {
		return nil, err
	}
	if _, err := a.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &a.settings.Cluster, AddonName: new("coredns")}); err != nil {
		return nil, unlessGone(err)
	}
	return []string{"the add-on coredns"}, nil
}
