package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// reference is a rule of one security group that names another, which cannot be deleted while it stands.
type reference struct {
	from, to string
	egress   bool
	// permission is that one rule, without its neighbours on the same ports.
	permission types.IpPermission
}

func references(group types.SecurityGroup) []reference {
	var found []reference
	for i, permission := range slices.Concat(group.IpPermissions, group.IpPermissionsEgress) {
		for _, pair := range permission.UserIdGroupPairs {
			if from, to := aws.ToString(group.GroupId), aws.ToString(pair.GroupId); from != to {
				found = append(found, reference{from: from, to: to, egress: i >= len(group.IpPermissions), permission: types.IpPermission{
					IpProtocol: permission.IpProtocol, FromPort: permission.FromPort, ToPort: permission.ToPort,
					UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: pair.GroupId, UserId: pair.UserId}},
				}})
			}
		}
	}
	return found
}

func (r reference) thing() thing {
	ports := "all traffic"
	if protocol := aws.ToString(r.permission.IpProtocol); protocol != "-1" {
		ports = fmt.Sprintf("%s %d-%d", protocol, aws.ToInt32(r.permission.FromPort), aws.ToInt32(r.permission.ToPort))
	}
	direction := " from "
	if r.egress {
		direction = " to "
	}
	return thing{kind: "rule of", id: r.from, note: ports + direction + r.to}
}

func (r reference) remove(ctx context.Context, clients *awsclient.Clients) (err error) {
	rules := []types.IpPermission{r.permission}
	if r.egress {
		_, err = clients.EC2.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: &r.from, IpPermissions: rules})
	} else {
		_, err = clients.EC2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &r.from, IpPermissions: rules})
	}
	return err
}

func (j *judge) tagsOfGroup(id string) tags {
	if i := slices.IndexFunc(j.groups, func(group types.SecurityGroup) bool { return aws.ToString(group.GroupId) == id }); i >= 0 {
		return awsclient.Tags(j.groups[i].Tags)
	}
	return nil
}

func (j *judge) leftGroup(group types.SecurityGroup) bool {
	return tags(awsclient.Tags(group.Tags)).leftBy(j.Cluster) && aws.ToString(group.GroupName) != "default" &&
		!slices.Contains(j.KeepGroups, aws.ToString(group.GroupId))
}

func (j *judge) judgeGroups() {
	var rules []reference
	left := map[string]bool{}
	for _, group := range j.groups {
		left[aws.ToString(group.GroupId)] = j.leftGroup(group)
		rules = append(rules, references(group)...)
	}
	// The controllers add their rules to groups that name the cluster, shared ones too. Any other rule is someone's own.
	for _, rule := range rules {
		if holder := j.tagsOfGroup(rule.from); !slices.Contains(holder.clusters(), j.Cluster) {
			j.holders[rule.to] = "a rule of " + rule.from + " refers to it (" + ownedBy(holder.owner()) + ")"
		}
	}
	// A held group still guards what uses it, so it keeps its rules, and they hold the groups that they name.
	for changed := true; changed; {
		changed = false
		for _, rule := range rules {
			if left[rule.from] && j.holders[rule.from] != "" && j.holders[rule.to] == "" {
				j.holders[rule.to], changed = "a rule of "+rule.from+", which has to stay, refers to it", true
			}
		}
	}
	for _, rule := range rules {
		if left[rule.to] && j.holders[rule.to] == "" {
			j.delete(rule.thing(), rule.remove)
		}
	}
	for _, group := range j.groups {
		item := thing{kind: "security group", id: aws.ToString(group.GroupId), note: aws.ToString(group.GroupName)}
		switch {
		case item.note == "default": // goes with the VPC
		case !left[item.id]:
			j.other(item, tags(awsclient.Tags(group.Tags)).owner())
		case j.holders[item.id] != "":
			j.hold(item, j.holders[item.id])
		default:
			j.delete(item, func(ctx context.Context, clients *awsclient.Clients) error {
				_, err := clients.EC2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &item.id})
				return err
			})
		}
	}
}
