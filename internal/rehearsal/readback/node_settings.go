package readback

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

func overlaid(below, above map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, below)
	maps.Copy(merged, above)
	return merged
}

// groupSettings takes a nil managed for a self-managed group.
func (r *reader) groupSettings(group astypes.AutoScalingGroup, managed *ekstypes.Nodegroup, want constructs.NodeGroupOptions) {
	name := group.AutoScalingGroupName
	if managed != nil {
		name = managed.NodegroupName
		includes(r, "the node group's tags", managed.Tags, want.GroupTags)
		if want.NodeRepair != nil {
			same(r, "node repair", managed.NodeRepairConfig != nil && aws.ToBool(managed.NodeRepairConfig.Enabled), *want.NodeRepair)
		}
		if own := want.LaunchTemplate; own != nil {
			same(r, "the launch template", aws.ToString(managed.LaunchTemplate.Id)+" "+aws.ToString(managed.LaunchTemplate.Version),
				own.ID+" "+own.Version)
		}
	}
	if want.GroupName != "" {
		same(r, "the name", aws.ToString(name), want.GroupName)
	}
	if policy := group.MixedInstancesPolicy; want.Spot && policy != nil && policy.InstancesDistribution != nil {
		mix := policy.InstancesDistribution
		same(r, "the on-demand base", int(aws.ToInt32(mix.OnDemandBaseCapacity)), want.OnDemandBase)
		same(r, "the on-demand share", int(aws.ToInt32(mix.OnDemandPercentageAboveBaseCapacity)), want.OnDemandPercent)
		same(r, "the highest Spot price", aws.ToString(mix.SpotMaxPrice), want.SpotMaxPrice)
	}
}

// templateSettings is for a launch template of Drydock's.
func (r *reader) templateSettings(ctx context.Context, data ec2types.ResponseLaunchTemplateData, want constructs.NodeGroupOptions) error {
	for _, specification := range data.TagSpecifications {
		includes(r, "the tags of each "+string(specification.ResourceType), ec2Tags(specification.Tags), want.GroupTags)
	}
	for _, disk := range data.BlockDeviceMappings {
		if disk.Ebs != nil && want.DiskKmsKeyArn != "" {
			same(r, "the disk's key", aws.ToString(disk.Ebs.KmsKeyId), want.DiskKmsKeyArn)
		}
		if disk.Ebs != nil && int(aws.ToInt32(disk.Ebs.VolumeSize)) == want.DiskGiB {
			same(r, "the disk's type", string(disk.Ebs.VolumeType), want.DiskType)
			same(r, "the disk's IOPS", int(aws.ToInt32(disk.Ebs.Iops)), want.DiskIops)
			same(r, "the disk's throughput", int(aws.ToInt32(disk.Ebs.Throughput)), want.DiskThroughputMiBps)
		}
	}
	pair := &ec2.DescribeKeyPairsInput{KeyNames: []string{aws.ToString(data.KeyName)}}
	if want.PublicKey == "" {
		same(r, "the key pair", aws.ToString(data.KeyName), want.KeyName)
	} else if _, err := r.AWS.EC2.DescribeKeyPairs(ctx, pair); err != nil {
		return err
	}
	groups := gateway.SecurityGroupsOf(&data)
	r.hasGroups(groups, want.SecurityGroupIDs)
	return r.admits(ctx, groups, want.AllowFrom)
}

func (r *reader) hasGroups(got, want []string) {
	for _, id := range want {
		r.expect(slices.Contains(got, id), "the security group %s is not among %v", id, got)
	}
}

// admits expects some of the security groups to have every rule.
func (r *reader) admits(ctx context.Context, groups []string, rules map[string]constructs.IngressRule) error {
	if len(rules) == 0 {
		return nil
	}
	found, err := reach.Groups(ctx, r.AWS.EC2, groups)
	if err != nil {
		return err
	}
	var open []string
	for _, group := range found {
		for _, permission := range group.IpPermissions {
			for _, source := range sourcesOf(permission) {
				open = append(open, trafficOf(permission)+" from "+source)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		rule := rules[name]
		for _, traffic := range trafficWanted(rule) {
			for _, source := range slices.Concat(rule.Cidrs, rule.SecurityGroupIDs, rule.PrefixListIDs) {
				r.expect(slices.Contains(open, traffic+" from "+source), "no rule admits %s from %s, as %s asks", traffic, source, name)
			}
		}
	}
	return nil
}

func sourcesOf(permission ec2types.IpPermission) (sources []string) {
	for _, one := range permission.IpRanges {
		sources = append(sources, aws.ToString(one.CidrIp))
	}
	for _, one := range permission.UserIdGroupPairs {
		sources = append(sources, aws.ToString(one.GroupId))
	}
	for _, one := range permission.PrefixListIds {
		sources = append(sources, aws.ToString(one.PrefixListId))
	}
	return sources
}

func trafficOf(permission ec2types.IpPermission) string {
	switch protocol := aws.ToString(permission.IpProtocol); protocol {
	case "-1":
		return "all"
	case "icmp":
		return protocol
	default:
		return fmt.Sprintf("%s %d-%d", protocol, aws.ToInt32(permission.FromPort), aws.ToInt32(permission.ToPort))
	}
}

func trafficWanted(rule constructs.IngressRule) (traffic []string) {
	if len(rule.Ports) == 0 {
		return []string{rule.Protocol}
	}
	for _, ports := range rule.Ports {
		from, to, _ := strings.Cut(ports, "-")
		traffic = append(traffic, cmp.Or(rule.Protocol, "tcp")+" "+from+"-"+cmp.Or(to, from))
	}
	return traffic
}
