package gateway

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/beevik/etree"
)

// holder is something that keeps others from being deleted.
type holder struct {
	name string
	// uses lists the ids of the subnets, security groups and VPCs that it holds.
	uses []string
	// publicIn is the VPC in which it has a public address, if any.
	publicIn string
}

// dependents are the holders that the gateway serves itself. On AWS each has network interfaces.
type dependents struct {
	mu     sync.Mutex
	byName map[string][]string
}

func (t *dependents) occupy(name string, ids ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byName[name] = ids
}

func (t *dependents) release(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byName, name)
}

func (t *dependents) holders(context.Context) (all []holder, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(t.byName)) {
		all = append(all, holder{name: name, uses: t.byName[name]})
	}
	return all, nil
}

// resourceLister lists the holders that moto keeps.
type resourceLister struct {
	moto        moto
	ec2         *ec2.Client
	autoScaling *autoscaling.Client
	region      string
}

func (s resourceLister) interfaces(ctx context.Context) (all []holder, _ error) {
	gone, err := goneInterfaces(ctx, s.ec2)
	if err != nil {
		return nil, err
	}
	out, err := s.ec2.DescribeNetworkInterfaces(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, one := range out.NetworkInterfaces {
		id := aws.ToString(one.NetworkInterfaceId)
		if gone[id] {
			continue
		}
		h := holder{name: "network interface " + id, uses: []string{aws.ToString(one.SubnetId)}}
		if one.Attachment != nil && aws.ToString(one.Attachment.InstanceId) != "" {
			h.name += " of instance " + aws.ToString(one.Attachment.InstanceId)
		} else if text := aws.ToString(one.Description); text != "" {
			h.name += " (" + text + ")"
		}
		for _, group := range one.Groups {
			h.uses = append(h.uses, aws.ToString(group.GroupId))
		}
		if one.Association != nil && aws.ToString(one.Association.PublicIp) != "" {
			h.publicIn = aws.ToString(one.VpcId)
		}
		all = append(all, h)
	}
	return all, nil
}

func (s resourceLister) instances(ctx context.Context) (all []holder, _ error) {
	out, err := s.ec2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{
		Filters: []types.Filter{{Name: new("instance-state-name"), Values: []string{"pending", "running", "stopping", "stopped"}}},
	})
	if err != nil {
		return nil, err
	}
	for _, reservation := range out.Reservations {
		for _, one := range reservation.Instances {
			h := holder{name: "instance " + aws.ToString(one.InstanceId), uses: []string{aws.ToString(one.SubnetId)}}
			for _, group := range one.SecurityGroups {
				h.uses = append(h.uses, aws.ToString(group.GroupId))
			}
			all = append(all, h)
		}
	}
	return all, nil
}

// scalingGroups hold the security groups of their templates' interfaces, which moto does not give their instances.
func (s resourceLister) scalingGroups(ctx context.Context) (all []holder, _ error) {
	out, err := s.autoScaling.DescribeAutoScalingGroups(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, group := range out.AutoScalingGroups {
		template := group.LaunchTemplate
		if mixed := group.MixedInstancesPolicy; mixed != nil && mixed.LaunchTemplate != nil {
			template = mixed.LaunchTemplate.LaunchTemplateSpecification
		}
		if template == nil || len(group.Instances) == 0 {
			continue
		}
		versions, err := s.ec2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{
			LaunchTemplateId: template.LaunchTemplateId, Versions: []string{cmp.Or(aws.ToString(template.Version), "$Default")},
		})
		if err != nil {
			continue // a template can be deleted before its group
		}
		for _, version := range versions.LaunchTemplateVersions {
			all = append(all, holder{name: "the instances of " + aws.ToString(group.AutoScalingGroupName), uses: SecurityGroupsOf(version.LaunchTemplateData)})
		}
	}
	return all, nil
}

// SecurityGroupsOf lists the security groups that a launch template gives an instance.
func SecurityGroupsOf(data *types.ResponseLaunchTemplateData) (ids []string) {
	if data == nil {
		return nil
	}
	for _, card := range data.NetworkInterfaces {
		ids = append(ids, card.Groups...)
	}
	return slices.Compact(slices.Sorted(slices.Values(append(ids, data.SecurityGroupIds...))))
}

func (s resourceLister) natGateways(ctx context.Context) (all []holder, _ error) {
	out, err := s.ec2.DescribeNatGateways(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, one := range out.NatGateways {
		if one.State == types.NatGatewayStateDeleted {
			continue
		}
		h := holder{name: "NAT gateway " + aws.ToString(one.NatGatewayId), uses: []string{aws.ToString(one.SubnetId)}}
		if one.ConnectivityType != types.ConnectivityTypePrivate {
			h.publicIn = aws.ToString(one.VpcId)
		}
		all = append(all, h)
	}
	return all, nil
}

func (s resourceLister) endpoints(ctx context.Context) (all []holder, _ error) {
	out, err := s.ec2.DescribeVpcEndpoints(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, one := range out.VpcEndpoints {
		if strings.EqualFold(string(one.State), "deleted") {
			continue
		}
		h := holder{name: "VPC endpoint " + aws.ToString(one.VpcEndpointId), uses: append(one.SubnetIds, aws.ToString(one.VpcId))}
		for _, group := range one.Groups {
			h.uses = append(h.uses, aws.ToString(group.GroupId))
		}
		all = append(all, h)
	}
	return all, nil
}

// balancers lists the classic ones, then those of the newer API. moto gives neither a network interface.
func (s resourceLister) balancers(ctx context.Context) (all []holder, _ error) {
	for _, api := range []struct{ version, list, subnets, vpc string }{
		{"2012-06-01", "//LoadBalancerDescriptions/member", "Subnets/member", "VPCId"},
		{"2015-12-01", "//LoadBalancers/member", "AvailabilityZones/member/SubnetId", "VpcId"},
	} {
		for marker, more := "", true; more; more = marker != "" {
			root, err := s.moto.query(ctx, s.region, "elasticloadbalancing", api.version, "DescribeLoadBalancers", marker)
			if err != nil {
				return nil, err
			}
			for _, one := range root.FindElements(api.list) {
				h := holder{name: "load balancer " + textAt(one, "LoadBalancerName"), uses: textsAt(one, api.subnets, "SecurityGroups/member")}
				if textAt(one, "Scheme") != "internal" {
					h.publicIn = textAt(one, api.vpc)
				}
				all = append(all, h)
			}
			marker = textAt(root, "//NextMarker")
		}
	}
	return all, nil
}

func textsAt(element *etree.Element, paths ...string) (texts []string) {
	for _, path := range paths {
		for _, found := range element.FindElements(path) {
			texts = append(texts, strings.TrimSpace(found.Text()))
		}
	}
	return texts
}

// securityGroups hold their VPC, and the other groups that their rules refer to.
func (s resourceLister) securityGroups(ctx context.Context) (all []holder, _ error) {
	out, err := s.ec2.DescribeSecurityGroups(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, one := range out.SecurityGroups {
		id := aws.ToString(one.GroupId)
		name := fmt.Sprintf("security group %s (%s)", id, aws.ToString(one.GroupName))
		if aws.ToString(one.GroupName) != "default" {
			all = append(all, holder{name: name, uses: []string{aws.ToString(one.VpcId)}})
		}
		rules := holder{name: "a rule of " + name}
		for _, rule := range slices.Concat(one.IpPermissions, one.IpPermissionsEgress) {
			for _, peer := range rule.UserIdGroupPairs {
				if other := aws.ToString(peer.GroupId); other != id {
					rules.uses = append(rules.uses, other)
				}
			}
		}
		all = append(all, rules)
	}
	return all, nil
}

func (s resourceLister) subnets(ctx context.Context) (all []holder, _ error) {
	out, err := s.ec2.DescribeSubnets(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, one := range out.Subnets {
		all = append(all, holder{name: "subnet " + aws.ToString(one.SubnetId), uses: []string{aws.ToString(one.VpcId)}})
	}
	return all, nil
}

func (s resourceLister) internetGateways(ctx context.Context) (all []holder, _ error) {
	out, err := s.ec2.DescribeInternetGateways(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, one := range out.InternetGateways {
		for _, attachment := range one.Attachments {
			all = append(all, holder{name: "internet gateway " + aws.ToString(one.InternetGatewayId), uses: []string{aws.ToString(attachment.VpcId)}})
		}
	}
	return all, nil
}
