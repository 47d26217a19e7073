//go:build rehearsal

package rehearsal_test

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// plot is a VPC in which a test builds with plain SDK calls.
type plot struct {
	*awsclient.Clients
	ctx context.Context
	vpc string
	// subnets are in two zones.
	subnets []string
}

func newPlot(ctx context.Context, clients *awsclient.Clients, vpcTags ...string) *plot {
	p := &plot{Clients: clients, ctx: ctx}
	p.vpc = *answered(p.EC2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("192.168.0.0/16"), TagSpecifications: tagged("vpc", vpcTags...)})).Vpc.VpcId
	p.subnets = []string{p.subnet("192.168.0.0/19", "us-west-2a"), p.subnet("192.168.32.0/19", "us-west-2b")}
	return p
}

// tagged takes tags as key=value.
func tagged(kind ec2types.ResourceType, tags ...string) []ec2types.TagSpecification {
	if len(tags) == 0 {
		return nil
	}
	specification := ec2types.TagSpecification{ResourceType: kind}
	for _, tag := range tags {
		key, value, _ := strings.Cut(tag, "=")
		specification.Tags = append(specification.Tags, ec2types.Tag{Key: &key, Value: &value})
	}
	return []ec2types.TagSpecification{specification}
}

func (p *plot) subnet(cidr, zone string, tags ...string) string {
	return *answered(p.EC2.CreateSubnet(p.ctx, &ec2.CreateSubnetInput{
		VpcId: &p.vpc, CidrBlock: &cidr, AvailabilityZone: &zone, TagSpecifications: tagged("subnet", tags...),
	})).Subnet.SubnetId
}

func (p *plot) group(name string, tags ...string) string {
	return *answered(p.EC2.CreateSecurityGroup(p.ctx, &ec2.CreateSecurityGroupInput{
		VpcId: &p.vpc, GroupName: &name, Description: new("Made by a test"), TagSpecifications: tagged("security-group", tags...),
	})).GroupId
}

func between(port int32, peer string) []ec2types.IpPermission {
	return []ec2types.IpPermission{{IpProtocol: new("tcp"), FromPort: &port, ToPort: &port, UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: &peer}}}}
}

func (p *plot) admit(group, peer string, port int32) {
	answered(p.EC2.AuthorizeSecurityGroupIngress(p.ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: &group, IpPermissions: between(port, peer)}))
}

// role makes a role that trusts one principal, given as in a policy, and has AWS's policies of those names.
func (p *plot) role(name, principal string, policies ...string) string {
	trust := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{` + principal + `},"Action":["sts:AssumeRole","sts:TagSession"]}]}`
	arn := *answered(p.IAM.CreateRole(p.ctx, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: &trust})).Role.Arn
	for _, policy := range policies {
		answered(p.IAM.AttachRolePolicy(p.ctx, &iam.AttachRolePolicyInput{RoleName: &name, PolicyArn: new("arn:aws:iam::aws:policy/" + policy)}))
	}
	return arn
}

func (p *plot) bareCluster(name string) {
	answered(p.EKS.CreateCluster(p.ctx, &eks.CreateClusterInput{
		Name: &name, Version: new("1.36"), RoleArn: new(p.role(name+"-cluster", `"Service":"eks.amazonaws.com"`, "AmazonEKSClusterPolicy")),
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: p.subnets},
	}))
}

// leak makes what Kubernetes would for a cluster whose nodes are in a group: a load balancer of each
// kind, a target group, an interface that names no cluster, and groups that refer to each other.
func (p *plot) leak(name, cluster, nodes string) {
	const ofController = "elbv2.k8s.aws/cluster"
	owned := "kubernetes.io/cluster/" + cluster
	classic, front, back := p.group("k8s-elb-"+name, owned+"=owned"), p.group("k8s-front-"+name, ofController+"="+cluster), p.group("k8s-traffic-"+name, ofController+"="+cluster)
	p.admit(front, back, 80)
	p.admit(back, front, 81)
	answered(p.EC2.AuthorizeSecurityGroupEgress(p.ctx, &ec2.AuthorizeSecurityGroupEgressInput{GroupId: &front, IpPermissions: between(82, back)}))
	p.admit(nodes, back, 8080)
	p.admit(nodes, classic, 30080)

	answered(p.ELB.CreateLoadBalancer(p.ctx, &elb.CreateLoadBalancerInput{
		LoadBalancerName: new(name + "-classic"), Subnets: p.subnets, SecurityGroups: []string{classic}, Tags: []elbtypes.Tag{{Key: &owned, Value: new("owned")}},
		Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 80, InstancePort: new(int32(30080))}},
	}))
	tags := []elbv2types.Tag{{Key: new(ofController), Value: &cluster}}
	application := answered(p.ELBv2.CreateLoadBalancer(p.ctx, &elbv2.CreateLoadBalancerInput{
		Name: new(name + "-application"), Type: "application", Subnets: p.subnets, SecurityGroups: []string{front, back}, Tags: tags,
	})).LoadBalancers[0]
	targets := answered(p.ELBv2.CreateTargetGroup(p.ctx, &elbv2.CreateTargetGroupInput{
		Name: new(name + "-targets"), VpcId: &p.vpc, Protocol: "HTTP", Port: new(int32(8080)), TargetType: "ip", Tags: tags,
	})).TargetGroups[0]
	answered(p.ELBv2.CreateListener(p.ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: application.LoadBalancerArn, Protocol: "HTTP", Port: new(int32(80)),
		DefaultActions: []elbv2types.Action{{Type: "forward", TargetGroupArn: targets.TargetGroupArn}},
	}))
	answered(p.ELBv2.CreateLoadBalancer(p.ctx, &elbv2.CreateLoadBalancerInput{
		Name: new(name + "-network"), Type: "network", Subnets: p.subnets, Tags: []elbv2types.Tag{{Key: &owned, Value: new("owned")}},
	}))
	answered(p.EC2.CreateNetworkInterface(p.ctx, &ec2.CreateNetworkInterfaceInput{SubnetId: &p.subnets[0], Groups: []string{nodes}, Description: new("aws-K8S-i-" + name)}))
}

// sweepable lists everything in the account of the kinds that a sweep deletes or reports.
func (p *plot) sweepable() (all []string) {
	for _, b := range answered(p.ELB.DescribeLoadBalancers(p.ctx, nil)).LoadBalancerDescriptions {
		all = append(all, "balancer "+*b.LoadBalancerName)
	}
	for _, b := range answered(p.ELBv2.DescribeLoadBalancers(p.ctx, nil)).LoadBalancers {
		all = append(all, "balancer "+*b.LoadBalancerName)
	}
	for _, group := range answered(p.ELBv2.DescribeTargetGroups(p.ctx, nil)).TargetGroups {
		all = append(all, "target group "+*group.TargetGroupName)
	}
	for _, card := range answered(p.EC2.DescribeNetworkInterfaces(p.ctx, nil)).NetworkInterfaces {
		all = append(all, "interface "+*card.NetworkInterfaceId)
	}
	for _, volume := range answered(p.EC2.DescribeVolumes(p.ctx, nil)).Volumes {
		all = append(all, "volume "+*volume.VolumeId)
	}
	for _, group := range answered(p.EC2.DescribeSecurityGroups(p.ctx, nil)).SecurityGroups {
		all = append(all, "group "+*group.GroupName+" "+*group.GroupId)
		for _, rule := range slices.Concat(group.IpPermissions, group.IpPermissionsEgress) {
			for _, peer := range rule.UserIdGroupPairs {
				all = append(all, "rule "+*group.GroupId+" "+*peer.GroupId)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// adds returns what build adds to sweepable.
func (p *plot) adds(build func()) []string {
	before := p.sweepable()
	build()
	return without(p.sweepable(), before)
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(some, item) })
}
