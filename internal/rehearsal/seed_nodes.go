package rehearsal

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// seedAttachments makes what the control plane and the node groups name in EC2. It follows seedNetwork.
func (r *Session) seedAttachments(ctx context.Context) error {
	if r.platform.Cluster == nil {
		return nil
	}
	vpc, err := r.vpcOfGiven(ctx)
	if err != nil {
		return err
	}
	problems := []error{r.seedFirewall(ctx, vpc, r.platform.Cluster.SecurityGroupIDs, r.platform.Cluster.AllowFrom)}
	for _, name := range slices.Sorted(maps.Keys(r.platform.NodeGroups)) {
		group := r.platform.NodeGroups[name]
		for i, id := range group.SubnetIDs {
			group.SubnetIDs[i] = r.given[id]
		}
		if group.DiskKmsKeyArn != "" {
			r.standIn("your key " + group.DiskKmsKeyArn + ", by none: it is taken to admit Auto Scaling")
		}
		problems = append(problems,
			r.seedFirewall(ctx, vpc, group.SecurityGroupIDs, group.AllowFrom),
			r.replaceIDs(group.TargetGroupArns, "target group", func(string) (*string, error) { return r.createTargetGroup(ctx, vpc) }),
			r.seedLaunchTemplate(ctx, group.NodeGroupOptions),
		)
	}
	return errors.Join(append(problems, r.seedClassicBalancers(ctx))...)
}

// seedClassicBalancers makes those to which an override attaches a group, since the provider reads their health.
func (r *Session) seedClassicBalancers(ctx context.Context) error {
	for _, key := range slices.Sorted(maps.Keys(r.platform.Overrides)) {
		override := r.platform.Overrides[key]
		names, _ := override.Patch["load_balancers"].([]any)
		for _, item := range names {
			name, isText := item.(string)
			if !isText || override.Type != "aws_autoscaling_group" || !r.isNew("load balancer "+name) {
				continue
			}
			r.standIn("your classic load balancer " + name + ", by a new one")
			if _, err := r.Stage.AWS.ELB.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
				LoadBalancerName: &name, AvailabilityZones: []string{r.platform.Region + "a"},
				Listeners: []classictypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: aws.Int32(80)}},
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// vpcOfGiven returns the VPC for the user's own things: the default one, if the platform's is yet to be made.
func (r *Session) vpcOfGiven(ctx context.Context) (*string, error) {
	if existing := r.platform.Network.Existing; existing != nil {
		return &existing.ID, nil
	}
	out, err := r.Stage.AWS.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: awsclient.Filter("is-default", "true")})
	if err != nil {
		return nil, err
	}
	if len(out.Vpcs) == 0 {
		return nil, errors.New("moto has no default VPC")
	}
	return out.Vpcs[0].VpcId, nil
}

// replaceIDs is replaceID for the items of a list.
func (r *Session) replaceIDs(ids []string, kind string, create func(id string) (*string, error)) error {
	for i, id := range ids {
		r.standIn("your " + kind + " " + id + ", by an empty one, which is taken to suit the VPC")
		if err := r.replaceID(&ids[i], func() (*string, error) { return create(id) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) seedFirewall(ctx context.Context, vpc *string, groups []string, rules map[string]constructs.IngressRule) error {
	group := func(id string) (*string, error) { return r.createGroup(ctx, "given-"+id, vpc)() }
	prefixList := func(id string) (*string, error) {
		out, err := r.Stage.AWS.EC2.CreateManagedPrefixList(ctx, &ec2.CreateManagedPrefixListInput{
			PrefixListName: new("given-" + id), AddressFamily: new("IPv4"), MaxEntries: aws.Int32(1),
		})
		if err != nil {
			return nil, err
		}
		return out.PrefixList.PrefixListId, nil
	}
	problems := []error{r.replaceIDs(groups, "security group", group)}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		problems = append(problems,
			r.replaceIDs(rules[name].SecurityGroupIDs, "security group", group), r.replaceIDs(rules[name].PrefixListIDs, "prefix list", prefixList))
	}
	return errors.Join(problems...)
}

func (r *Session) createTargetGroup(ctx context.Context, vpc *string) (*string, error) {
	out, err := r.Stage.AWS.ELBv2.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: new(fmt.Sprint("given-", len(r.given))), VpcId: vpc, Protocol: elbtypes.ProtocolEnumTcp, Port: aws.Int32(80),
	})
	if err != nil {
		return nil, err
	}
	return out.TargetGroups[0].TargetGroupArn, nil
}

// seedLaunchTemplate makes a version that has no more than the configuration says of the user's.
func (r *Session) seedLaunchTemplate(ctx context.Context, group constructs.NodeGroupOptions) error {
	own, api := group.LaunchTemplate, r.Stage.AWS.EC2
	if own == nil {
		return nil
	}
	r.standIn("your launch template " + own.ID + ", by one with no security groups, disks or user data of yours")
	// A template must hold something.
	data := &types.RequestLaunchTemplateData{Monitoring: &types.LaunchTemplatesMonitoringRequest{Enabled: new(false)}}
	version := own.ID + " version " + own.Version
	if err := r.replaceID(&own.ID, func() (*string, error) {
		out, err := api.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
			LaunchTemplateName: new("given-" + own.ID), LaunchTemplateData: data,
		})
		if err != nil {
			return nil, err
		}
		return out.LaunchTemplate.LaunchTemplateId, nil
	}); err != nil {
		return err
	}
	if own.SetsInstanceType {
		data.InstanceType = types.InstanceType(group.InstanceTypes[0])
	}
	if own.SetsImage {
		data.ImageId, data.UserData = new("ami-00000000000000000"), new(base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\n")))
	}
	err := r.replaceID(&version, func() (*string, error) {
		out, err := api.CreateLaunchTemplateVersion(ctx, &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateId: &own.ID, LaunchTemplateData: data,
		})
		if err != nil {
			return nil, err
		}
		return new(strconv.FormatInt(aws.ToInt64(out.LaunchTemplateVersion.VersionNumber), 10)), nil
	})
	own.Version = version
	return err
}
