package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// account does for EKS what it does in a real account, through the gateway's own API.
type account struct {
	aws        *awsclient.Clients
	gateway    *Gateway
	dependents *dependents
}

func (a account) Occupy(holder string, ids ...string) { a.dependents.occupy(holder, ids...) }

func (a account) Release(holder string) { a.dependents.release(holder) }

func (a account) CheckRole(ctx context.Context, arn string) error {
	if _, err := a.aws.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: new(path.Base(arn))}); err != nil {
		return fmt.Errorf("the role %s cannot be used: %w", arn, err)
	}
	return nil
}

func (a account) CheckPrincipal(ctx context.Context, principal string) error {
	parsed, err := arn.Parse(principal)
	if err != nil {
		return err
	}
	var own *string
	switch kind, _, _ := strings.Cut(parsed.Resource, "/"); {
	case kind == "assumed-role":
		return fmt.Errorf("%s is a session; give its role", principal)
	case parsed.AccountID != a.gateway.place.Account || kind != "role" && kind != "user":
		a.gateway.Unjudged.Add(unjudged.Policy, "whether the principal %s exists", principal)
		return nil
	case kind == "role":
		if out, err := a.aws.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: new(path.Base(principal))}); err == nil {
			own = out.Role.Arn
		}
	default:
		if out, err := a.aws.IAM.GetUser(ctx, &iam.GetUserInput{UserName: new(path.Base(principal))}); err == nil {
			own = out.User.Arn
		}
	}
	if own == nil {
		return fmt.Errorf("%s does not exist", principal)
	}
	if found, _ := arn.Parse(*own); found.Resource != parsed.Resource {
		return fmt.Errorf("%s does not exist; with its path it is %s", principal, *own)
	}
	return nil
}

func (a account) NewestRelease(amiType, kubernetes string) string {
	if strings.HasPrefix(amiType, "WINDOWS") {
		return a.gateway.images.newestOfWindows(kubernetes)
	}
	return a.gateway.images.newestRelease(strings.HasPrefix(amiType, "BOTTLEROCKET"), kubernetes)
}

func (a account) CheckServiceRole(ctx context.Context, arn, service string, actions ...string) error {
	role, err := rights.Read(ctx, a.aws.IAM, a.gateway.Unjudged, arn)
	if err != nil {
		return err
	}
	return role.CheckMayTrust(rights.Principal{Service: service}, actions...)
}

func (a account) PublicSubnets(ctx context.Context, id string) (public []string, _ error) {
	vpc, err := reach.Read(ctx, a.aws.EC2, id)
	if err != nil {
		return nil, err
	}
	for _, subnet := range vpc.Subnets {
		if vpc.Public(aws.ToString(subnet.SubnetId)) {
			public = append(public, aws.ToString(subnet.SubnetId))
		}
	}
	return public, nil
}

func (a account) Network(ctx context.Context, ids []string) (eks.Network, error) {
	if len(ids) == 0 {
		return eks.Network{}, errors.New("subnets are required")
	}
	subnets, err := a.aws.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: ids})
	if err != nil {
		return eks.Network{}, err
	}
	var network eks.Network
	for _, subnet := range subnets.Subnets {
		network.VPCID = aws.ToString(subnet.VpcId)
		if !reach.IPv6Range(subnet).IsValid() {
			network.IPv4Only = append(network.IPv4Only, aws.ToString(subnet.SubnetId))
		}
		network.Zones = append(network.Zones, cmp.Or(aws.ToString(subnet.AvailabilityZoneId), aws.ToString(subnet.AvailabilityZone)))
	}
	network.Zones = slices.Compact(slices.Sorted(slices.Values(network.Zones)))
	vpcs, err := a.aws.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{network.VPCID}})
	if err != nil {
		return network, err
	}
	for _, vpc := range vpcs.Vpcs {
		network.CIDR, err = netip.ParsePrefix(aws.ToString(vpc.CidrBlock))
	}
	return network, err
}

func (a account) Template(ctx context.Context, ref eks.LaunchTemplate) (eks.Template, error) {
	in := &ec2.DescribeLaunchTemplateVersionsInput{Versions: []string{cmp.Or(ref.Version, "$Default")}}
	if ref.ID != "" {
		in.LaunchTemplateId = &ref.ID
	} else {
		in.LaunchTemplateName = &ref.Name
	}
	out, err := a.aws.EC2.DescribeLaunchTemplateVersions(ctx, in)
	if err != nil {
		return eks.Template{}, err
	}
	if len(out.LaunchTemplateVersions) != 1 || out.LaunchTemplateVersions[0].LaunchTemplateData == nil {
		return eks.Template{}, fmt.Errorf("launch template %s%s has no version %s", ref.ID, ref.Name, ref.Version)
	}
	version := out.LaunchTemplateVersions[0]
	if version.LaunchTemplateData.IamInstanceProfile != nil {
		return eks.Template{}, errors.New("a node group's launch template must not specify an instance profile")
	}
	return eks.Template{
		LaunchTemplate: eks.LaunchTemplate{
			ID:      aws.ToString(version.LaunchTemplateId),
			Name:    aws.ToString(version.LaunchTemplateName),
			Version: strconv.FormatInt(aws.ToInt64(version.VersionNumber), 10),
		},
		ImageID:        aws.ToString(version.LaunchTemplateData.ImageId),
		InstanceType:   string(version.LaunchTemplateData.InstanceType),
		SecurityGroups: SecurityGroupsOf(version.LaunchTemplateData),
	}, nil
}

func (a account) CreateSecurityGroup(ctx context.Context, vpc, cluster string) (string, error) {
	out, err := a.aws.EC2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		GroupName:   new("eks-cluster-sg-" + cluster + "-" + digest(vpc)[:9]),
		Description: new("EKS created security group applied to ENI that is attached to EKS Control Plane master nodes, as well as any managed workloads."),
		VpcId:       &vpc,
		TagSpecifications: []ec2types.TagSpecification{{
			ResourceType: ec2types.ResourceTypeSecurityGroup,
			Tags: []ec2types.Tag{
				{Key: new("aws:eks:cluster-name"), Value: &cluster},
				{Key: new("kubernetes.io/cluster/" + cluster), Value: new("owned")},
			},
		}},
	})
	if err != nil {
		return "", err
	}
	_, err = a.aws.EC2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{
		GroupId:       out.GroupId,
		IpPermissions: []ec2types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: out.GroupId}}}},
	})
	return aws.ToString(out.GroupId), err
}

// DeleteSecurityGroup leaves behind a group that is in use, as EKS does.
func (a account) DeleteSecurityGroup(ctx context.Context, id string) error {
	_, err := a.aws.EC2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &id})
	if refusal, refused := errors.AsType[smithy.APIError](err); refused && refusal.ErrorCode() == "DependencyViolation" {
		return nil
	}
	return err
}

var asEKS = autoscaling.WithAPIOptions(smithyhttp.SetHeaderValue(invokedByEKS, "true"))

// CreateGroup gives the group a launch template of its own name, as EKS launches from a copy of the caller's.
func (a account) CreateGroup(ctx context.Context, group eks.Group) error {
	template, err := a.aws.EC2.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &group.Name,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
			ImageId:          new(imageID(group.Name)),
			InstanceType:     ec2types.InstanceType(group.InstanceType),
			SecurityGroupIds: group.SecurityGroups,
		},
	})
	if err != nil {
		return err
	}
	in := &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &group.Name,
		LaunchTemplate:       &astypes.LaunchTemplateSpecification{LaunchTemplateId: template.LaunchTemplate.LaunchTemplateId, Version: new("1")},
		VPCZoneIdentifier:    new(strings.Join(group.Subnets, ",")),
		MinSize:              group.Scaling.Min,
		MaxSize:              group.Scaling.Max,
		DesiredCapacity:      group.Scaling.Desired,
	}
	for key, value := range group.Tags {
		in.Tags = append(in.Tags, astypes.Tag{Key: &key, Value: &value, PropagateAtLaunch: new(true)})
	}
	if _, err := a.aws.AutoScaling.CreateAutoScalingGroup(ctx, in, asEKS); err != nil {
		return errors.Join(err, a.deleteTemplate(ctx, group.Name))
	}
	return nil
}

func (a account) SetSecurityGroups(ctx context.Context, name string, ids []string) error {
	first, err := a.Template(ctx, eks.LaunchTemplate{Name: name, Version: "1"})
	if err != nil {
		return err
	}
	out, err := a.aws.EC2.CreateLaunchTemplateVersion(ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateId: &first.ID,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
			ImageId: &first.ImageID, InstanceType: ec2types.InstanceType(first.InstanceType), SecurityGroupIds: ids,
		},
	})
	if err != nil {
		return err
	}
	version := strconv.FormatInt(aws.ToInt64(out.LaunchTemplateVersion.VersionNumber), 10)
	_, err = a.aws.AutoScaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{
		AutoScalingGroupName: &name, LaunchTemplate: &astypes.LaunchTemplateSpecification{LaunchTemplateId: &first.ID, Version: &version},
	}, asEKS)
	return err
}

func (a account) ResizeGroup(ctx context.Context, name string, scaling eks.Scaling) error {
	_, err := a.aws.AutoScaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: scaling.Min, MaxSize: scaling.Max, DesiredCapacity: scaling.Desired,
	}, asEKS)
	return err
}

func (a account) ReplaceInstances(ctx context.Context, name string, launchFirst bool) error {
	group, err := a.gateway.describeGroup(ctx, name)
	if err != nil {
		return err
	}
	return a.gateway.replace(ctx, name, instanceIDs(group), launchFirst)
}

func (a account) DeleteGroup(ctx context.Context, name string) error {
	in := &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &name, ForceDelete: new(true)}
	if _, err := a.aws.AutoScaling.DeleteAutoScalingGroup(ctx, in, asEKS); err != nil {
		return err
	}
	return a.deleteTemplate(ctx, name)
}

func (a account) deleteTemplate(ctx context.Context, name string) error {
	_, err := a.aws.EC2.DeleteLaunchTemplate(ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateName: &name})
	return err
}
