package constructs

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/synth/iampolicy"
)

// loadBalancerPolicy grants what the pinned controller documents that it needs.
// It may change only what carries its tag, and must tag what it creates.
func (s resourceScope) loadBalancerPolicy() []iampolicy.Statement {
	const (
		elb                     = "elasticloadbalancing:"
		requestTag, resourceTag = "aws:RequestTag/elbv2.k8s.aws/cluster", "aws:ResourceTag/elbv2.k8s.aws/cluster"
		webACLs                 = "AssociateWebACL DisassociateWebACL GetWebACL GetWebACLForResource"
	)
	actions, everything := iampolicy.Actions, iampolicy.Everything()
	arns := func(patterns string) (list []string) {
		for pattern := range strings.FieldsSeq(patterns) {
			list = append(list, s.arn(elb+"*:*:"+pattern))
		}
		return list
	}
	securityGroups := []string{s.arn("ec2:*:*:security-group/*")}
	balancersAndTargets := arns("loadbalancer/app/*/* loadbalancer/net/*/* targetgroup/*/*")

	tagged := iampolicy.If("Null", resourceTag, "false")
	keepsItsTag := iampolicy.Condition{"Null": {requestTag: {"true"}, resourceTag: {"false"}}}
	whileCreating := func(key string, creations ...string) iampolicy.Condition {
		return iampolicy.Condition{"StringEquals": {key: creations}, "Null": {requestTag: {"false"}}}
	}

	reads := slices.Concat(
		actions("acm:", "DescribeCertificate ListCertificates"),
		actions("cognito-idp:", "DescribeUserPoolClient"),
		actions("ec2:Describe", `AccountAttributes Addresses AvailabilityZones CoipPools Instances InternetGateways IpamPools
			NetworkInterfaces RouteTables SecurityGroups Subnets Tags VpcPeeringConnections Vpcs`),
		actions("ec2:Get", "CoipPoolUsage SecurityGroupsForVpc"),
		actions(elb+"Describe", `CapacityReservation ListenerAttributes ListenerCertificates Listeners LoadBalancerAttributes
			LoadBalancers Rules SSLPolicies Tags TargetGroupAttributes TargetGroups TargetHealth TrustStores`),
		actions("iam:", "GetServerCertificate ListServerCertificates"),
	)
	// Listeners, rules, and the nodes' security group carry no tag to go by.
	untaggedWrites := slices.Concat(
		actions("ec2:", "AuthorizeSecurityGroupIngress CreateSecurityGroup RevokeSecurityGroupIngress"),
		actions(elb, `AddListenerCertificates CreateListener CreateRule DeleteListener DeleteRule ModifyListener ModifyRule
			RemoveListenerCertificates SetRulePriorities SetWebAcl`),
		actions("shield:", "CreateProtection DeleteProtection DescribeProtection GetSubscriptionState"),
		actions("waf-regional:", webACLs),
		actions("wafv2:", webACLs),
	)
	taggedWrites := slices.Concat(
		actions("ec2:", "DeleteSecurityGroup"),
		actions(elb, `DeleteLoadBalancer DeleteTargetGroup ModifyCapacityReservation ModifyIpPools ModifyListenerAttributes
			ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes SetIpAddressType SetSecurityGroups SetSubnets`),
	)
	return []iampolicy.Statement{
		{Action: reads, Resource: everything},
		{Action: untaggedWrites, Resource: everything},
		{Action: taggedWrites, Resource: everything, Condition: tagged},
		{Action: actions(elb, "CreateLoadBalancer CreateTargetGroup"), Resource: everything, Condition: iampolicy.If("Null", requestTag, "false")},
		{Action: actions(elb, "DeregisterTargets RegisterTargets"), Resource: arns("targetgroup/*/*")},
		{Action: actions("iam:", "CreateServiceLinkedRole"), Resource: everything, Condition: iampolicy.If("StringEquals", "iam:AWSServiceName", "elasticloadbalancing.amazonaws.com")},

		{Action: actions("ec2:", "CreateTags"), Resource: securityGroups, Condition: whileCreating("ec2:CreateAction", "CreateSecurityGroup")},
		{Action: actions("ec2:", "CreateTags DeleteTags"), Resource: securityGroups, Condition: keepsItsTag},
		{Action: actions(elb, "AddTags"), Resource: balancersAndTargets, Condition: whileCreating(elb+"CreateAction", "CreateLoadBalancer", "CreateTargetGroup")},
		{Action: actions(elb, "AddTags RemoveTags"), Resource: balancersAndTargets, Condition: keepsItsTag},
		{Action: actions(elb, "AddTags RemoveTags"), Resource: arns("listener/app/*/*/* listener/net/*/*/* listener-rule/app/*/*/* listener-rule/net/*/*/*")},
	}
}
