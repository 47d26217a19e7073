// Package reach works out, from what EC2 says of a VPC, where its packets could go.
package reach

import (
	"context"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Everywhere is the range of all IPv4 addresses.
var Everywhere = netip.MustParsePrefix("0.0.0.0/0")

// End is one end of a connection: an address somewhere in a range, behind security groups.
type End struct {
	Range  netip.Prefix
	Groups []types.SecurityGroup
}

// Groups describes security groups.
func Groups(ctx context.Context, api *ec2.Client, ids []string) ([]types.SecurityGroup, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := api.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: slices.Compact(slices.Sorted(slices.Values(ids)))})
	if err != nil {
		return nil, err
	}
	return out.SecurityGroups, nil
}

// IDs lists the ids of the security groups.
func (e End) IDs() (ids []string) {
	for _, group := range e.Groups {
		ids = append(ids, aws.ToString(group.GroupId))
	}
	return ids
}

// Sends reports whether a rule lets a TCP connection out to the other end.
func (e End) Sends(to End, port int32) bool {
	return slices.ContainsFunc(e.Groups, func(g types.SecurityGroup) bool { return allows(g.IpPermissionsEgress, to, port) })
}

// Admits reports whether a rule lets a TCP connection in from the other end.
func (e End) Admits(from End, port int32) bool {
	return slices.ContainsFunc(e.Groups, func(g types.SecurityGroup) bool { return allows(g.IpPermissions, from, port) })
}

// OpenToItself reports whether a group allows all traffic to and from itself, by its id, as EFA needs.
func (e End) OpenToItself() bool {
	return slices.ContainsFunc(e.Groups, func(g types.SecurityGroup) bool {
		own := func(rule types.IpPermission) bool {
			return aws.ToString(rule.IpProtocol) == "-1" && names(rule, []string{aws.ToString(g.GroupId)})
		}
		return slices.ContainsFunc(g.IpPermissions, own) && slices.ContainsFunc(g.IpPermissionsEgress, own)
	})
}

// allows takes a prefix list, whose content is not known, to hold the peer.
func allows(rules []types.IpPermission, peer End, port int32) bool {
	return slices.ContainsFunc(rules, func(rule types.IpPermission) bool {
		protocol := aws.ToString(rule.IpProtocol)
		inRange := aws.ToInt32(rule.FromPort) <= port && port <= aws.ToInt32(rule.ToPort)
		if open := protocol == "-1" || (protocol == "tcp" || protocol == "6") && inRange; !open {
			return false
		}
		return names(rule, peer.IDs()) || len(rule.PrefixListIds) > 0 ||
			slices.ContainsFunc(rule.IpRanges, func(r types.IpRange) bool { return Covers(aws.ToString(r.CidrIp), peer.Range) }) ||
			slices.ContainsFunc(rule.Ipv6Ranges, func(r types.Ipv6Range) bool { return Covers(aws.ToString(r.CidrIpv6), peer.Range) })
	})
}

func names(rule types.IpPermission, ids []string) bool {
	return slices.ContainsFunc(rule.UserIdGroupPairs, func(pair types.UserIdGroupPair) bool { return slices.Contains(ids, aws.ToString(pair.GroupId)) })
}

// Covers reports whether a CIDR holds the whole of a range.
func Covers(cidr string, inner netip.Prefix) bool {
	outer, err := netip.ParsePrefix(cidr)
	return err == nil && outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}
