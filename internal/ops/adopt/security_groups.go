package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// makerOf names the service or controller that made a group, and goes on changing it.
func makerOf(group types.SecurityGroup) string {
	switch tags, name := awsclient.Tags(group.Tags), aws.ToString(group.GroupName); {
	case tags["aws:eks:cluster-name"] != "" || strings.HasPrefix(name, "eks-remoteAccess-"):
		return "EKS"
	case tags["elbv2.k8s.aws/cluster"] != "" || tags["eks:eks-cluster-name"] != "" || strings.HasPrefix(name, "k8s-elb-"):
		return kubernetes
	case tags["GuardDutyManaged"] == "true":
		return "GuardDuty"
	default:
		return ""
	}
}

const kubernetes = "Kubernetes"

func (n *network) importSecurityGroups(ctx context.Context) error {
	groups, err := awsclient.All(ctx, ec2.NewDescribeSecurityGroupsPaginator(n.aws.EC2, &ec2.DescribeSecurityGroupsInput{Filters: n.filter()}),
		func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups })
	if err != nil {
		return err
	}
	var (
		imported     []*entry
		ofKubernetes []string
	)
	for _, group := range groups {
		id, name := aws.ToString(group.GroupId), aws.ToString(group.GroupName)
		switch maker := makerOf(group); {
		case name == "default":
		case maker != "":
			n.note("Security group %s (%s) is not imported: %s manages it.", id, name, maker)
			if maker == kubernetes {
				ofKubernetes = append(ofKubernetes, id)
			}
		default:
			e := n.add(stackgraph.Network, "aws_security_group", name, id, args{
				"vpc_id": n.id, "name": name, "description": verbatim(aws.ToString(group.Description)), "tags": n.ec2Tags(group.Tags),
			})
			// It exists only in Terraform. An import leaves it unset, which the first plan would show as a change.
			e.IgnoreChanges = append(e.IgnoreChanges, "revoke_rules_on_delete")
			n.made[id], imported = []*entry{e}, append(imported, n.behind(e, n.id))
		}
	}
	for _, group := range imported {
		rules, err := awsclient.All(ctx, ec2.NewDescribeSecurityGroupRulesPaginator(n.aws.EC2, &ec2.DescribeSecurityGroupRulesInput{Filters: awsclient.Filter("group-id", group.ID)}),
			func(page *ec2.DescribeSecurityGroupRulesOutput) []types.SecurityGroupRule {
				return page.SecurityGroupRules
			})
		if err != nil {
			return err
		}
		for _, rule := range rules {
			description := aws.ToString(rule.Description)
			if strings.HasPrefix(description, "kubernetes.io/rule/") || strings.HasPrefix(description, "elbv2.k8s.aws/") ||
				rule.ReferencedGroupInfo != nil && slices.Contains(ofKubernetes, aws.ToString(rule.ReferencedGroupInfo.GroupId)) {
				n.note("%s: the rules that Kubernetes added for its load balancers are not imported.", group.address)
			} else {
				n.importRule(group, rule)
			}
		}
	}
	return nil
}

func (n *network) importRule(group *entry, rule types.SecurityGroupRule) {
	kind, name := "aws_vpc_security_group_ingress_rule", group.name()+"_all"
	if aws.ToBool(rule.IsEgress) {
		kind = "aws_vpc_security_group_egress_rule"
	}
	arguments := args{
		"security_group_id": group.ID, "ip_protocol": rule.IpProtocol, "description": rule.Description, "tags": n.ec2Tags(rule.Tags),
		"cidr_ipv4": rule.CidrIpv4, "cidr_ipv6": rule.CidrIpv6, "prefix_list_id": rule.PrefixListId,
	}
	// A rule for all protocols has no ports.
	if from := aws.ToInt32(rule.FromPort); aws.ToString(rule.IpProtocol) != "-1" {
		name = fmt.Sprintf("%s_%s-%d", group.name(), aws.ToString(rule.IpProtocol), from)
		arguments["from_port"], arguments["to_port"] = rule.FromPort, rule.ToPort
	}
	stack, peer := stackgraph.Network, ""
	if other := rule.ReferencedGroupInfo; other != nil {
		peer = aws.ToString(other.GroupId)
		if account := aws.ToString(other.UserId); account != "" && account != n.place.Account {
			peer = account + "/" + peer
		}
		arguments["referenced_security_group_id"] = peer
		// EKS can delete its group only if this rule has gone before the cluster.
		if peer == aws.ToString(n.cluster.ResourcesVpcConfig.ClusterSecurityGroupId) {
			stack = stackgraph.Cluster
		}
	}
	n.behind(n.add(stack, kind, name, aws.ToString(rule.SecurityGroupRuleId), arguments), peer).after(group, n.controlPlane)
}
