package constructs

import (
	"slices"
	"strings"
	"sync"

	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/dataawsprefixlist"
	"github.com/drydock/drydock/internal/providers/aws/dataawsvpc"
	"github.com/drydock/drydock/internal/providers/aws/ekscluster"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// clusterSecurityGroups all precede the control plane, and so outlive it: an
// interface that Kubernetes leaks can be swept before its group has to go.
type clusterSecurityGroups struct {
	controlPlane, nodes, efa, hyperPod securityGroup
	rules                              []dependable
}

func (c clusterBuilder) securityGroups() clusterSecurityGroups {
	ours := map[string]string{hook.GroupTag: c.Name}
	controlPlane := c.securityGroup("control-plane", c.Name+"-control-plane", "EKS control plane", c.Vpc.ID, ours)
	// Load balancer controllers add their rules to the one group with this tag.
	nodes := c.securityGroup("nodes", c.Name+"-nodes", "EKS nodes and their pods", c.Vpc.ID, map[string]string{hook.GroupTag: c.Name, clusterTag(c.Name): "owned"})
	// These two are made even if unused, so that adding or removing their nodes never changes the cluster.
	efa := c.securityGroup("efa", c.Name+"-efa", "Elastic Fabric Adapters", c.Vpc.ID, ours)

	hyperPod := c.securityGroup("hyperpod", c.Name+"-hyperpod", "SageMaker HyperPod nodes and their pods", c.Vpc.ID, ours)

	// EFA traffic is not IP, so no range can stand in for the group itself.
	rules := []dependable{
		efa.ingress("all-from-efa", "EFA traffic", allTraffic, efa.peer()),
		efa.egress("all-to-efa", "EFA traffic", allTraffic, efa.peer()),
		hyperPod.egress("all-to-hyperpod", "EFA traffic", allTraffic, hyperPod.peer()),
	}
	vpcCidr := sync.OnceValue(c.vpcCidr)
	wholeVpcIPv6 := sync.OnceValue(func() peer { return peer{ipv6Cidr: new(c.ipv6CidrOf(c.Vpc))} })
	waysOut := c.waysOut(vpcCidr, wholeVpcIPv6)
	if c.Vpc.IPv6 && c.PrivateAccessCidrs == nil {
		rules = append(rules, controlPlane.ingress("api-from-vpc-ipv6", "Kubernetes API from the VPC", tcp(443, 443), wholeVpcIPv6()))
	}
	for _, kind := range []struct {
		name  string
		group securityGroup
	}{{"nodes", nodes}, {"hyperpod", hyperPod}} {
		group := kind.group
		rules = append(rules,
			controlPlane.ingress("api-from-"+kind.name, "Kubernetes API from nodes", tcp(443, 443), group.peer()),
			controlPlane.egress("https-to-"+kind.name, "Webhooks and extension APIs on 443", tcp(443, 443), group.peer()),
			controlPlane.egress("high-ports-to-"+kind.name, "Kubelets, webhooks and extension APIs", tcp(1025, 65535), group.peer()),
			group.ingress("https-from-control-plane", "Webhooks and extension APIs on 443", tcp(443, 443), controlPlane.peer()),
			group.ingress("high-ports-from-control-plane", "Kubelets, webhooks and extension APIs", tcp(1025, 65535), controlPlane.peer()),
			group.ingress("all-from-nodes", "Pods on EKS nodes, on any port", allTraffic, nodes.peer()),
			group.ingress("all-from-hyperpod", "Pods on HyperPod nodes, on any port", allTraffic, hyperPod.peer()),
		)
		for _, way := range waysOut {
			rules = append(rules, group.egress(way.id, way.description, way.on, way.to))
		}
	}
	return clusterSecurityGroups{controlPlane, nodes, efa, hyperPod, append(rules, c.endpointRules(controlPlane, vpcCidr)...)}
}

// endpointRules admit others than the nodes to the private endpoint.
func (c clusterBuilder) endpointRules(controlPlane securityGroup, vpcCidr func() string) (rules []dependable) {
	admitted := map[string]bool{}
	admit := func(id, cidr string) {
		admitted["api-from-"+id] = true
		rules = append(rules, controlPlane.ingress("api-from-"+id, "Kubernetes API from "+cidr, tcp(443, 443), cidrPeer(cidr)))
	}
	cidrs := c.PrivateAccessCidrs
	switch {
	case cidrs != nil:
	case check.Known(c.Vpc.Cidr):
		// Named like a listed range, so that listing it later changes nothing.
		cidrs = []string{c.Vpc.Cidr}
	default:
		admit("vpc", vpcCidr())
	}
	for _, cidr := range cidrs {
		admit(cidrID(cidr), cidr)
	}
	for _, open := range openings(c.AllowFrom) {
		// Named as above, since EC2 refuses a second rule for the same range.
		if id := strings.Replace(open.id, "tcp-443-from-", "api-from-", 1); !admitted[id] {
			rules = append(rules, controlPlane.ingress(id, open.rule, open.on, open.from))
		}
	}
	return rules
}

// clusterGroupRules let pods talk between our nodes and those in the group that EKS makes, which the control plane is in too.
func (c clusterBuilder) clusterGroupRules(cluster ekscluster.EksCluster, groups clusterSecurityGroups) []dependable {
	if !c.AdmitClusterSecurityGroup {
		return nil
	}
	own := securityGroup{c.child("cluster-group"), *cluster.VpcConfig().ClusterSecurityGroupId()}
	const description = "Pods on nodes in the cluster security group, on any port"
	return []dependable{
		own.ingress("all-from-nodes", "Pods on EKS nodes, on any port", allTraffic, groups.nodes.peer()),
		own.ingress("all-from-hyperpod", "Pods on HyperPod nodes, on any port", allTraffic, groups.hyperPod.peer()),
		groups.nodes.ingress("all-from-cluster-group", description, allTraffic, own.peer()),
		groups.hyperPod.ingress("all-from-cluster-group", description, allTraffic, own.peer()),
	}
}

func cidrID(cidr string) string { return strings.NewReplacer(".", "-", "/", "-").Replace(cidr) }

func (c clusterBuilder) vpcCidr() string {
	if c.Vpc.Cidr != "" {
		return c.Vpc.Cidr
	}
	return *dataawsvpc.NewDataAwsVpc(c.scope, new("vpc"), &dataawsvpc.DataAwsVpcConfig{Provider: c.provider, Id: &c.Vpc.ID}).CidrBlock()
}

func (s resourceScope) ipv6CidrOf(vpc Vpc) string {
	if vpc.IPv6Cidr != "" {
		return vpc.IPv6Cidr
	}
	return *dataawsvpc.NewDataAwsVpc(s.scope, new("vpc-ipv6"), &dataawsvpc.DataAwsVpcConfig{Provider: s.provider, Id: &vpc.ID}).Ipv6CidrBlock()
}

// wayOut is an egress rule that each kind of node gets.
type wayOut struct {
	id, description string
	on              ports
	to              peer
}

func (c clusterBuilder) waysOut(vpcCidr func() string, wholeVpcIPv6 func() peer) []wayOut {
	if c.EgressCidrs == nil || slices.Contains(c.EgressCidrs, anywhere) {
		ways := []wayOut{{"all-to-anywhere", "Whatever the routes reach", allTraffic, cidrPeer(anywhere)}}
		if c.Vpc.IPv6 {
			ways = append(ways, wayOut{"all-to-anywhere-ipv6", "Whatever the routes reach", allTraffic, peer{ipv6Cidr: new(anywhereIPv6)}})
		}
		return ways
	}
	// Behind a gateway endpoint S3 keeps its public addresses, and ECR serves the layers of images from there.
	s3 := dataawsprefixlist.NewDataAwsPrefixList(c.scope, new("s3-addresses"), &dataawsprefixlist.DataAwsPrefixListConfig{
		Provider: c.provider,
		Filter:   []*dataawsprefixlist.DataAwsPrefixListFilter{{Name: new("prefix-list-name"), Values: tftext.List(upstream.EndpointNames(c.Region, "s3"))}},
	})
	ways := []wayOut{
		{"all-to-vpc", "The VPC, with its endpoints", allTraffic, cidrPeer(vpcCidr())},
		{"https-to-s3", "S3", tcp(443, 443), peer{prefixListID: s3.Id()}},
	}
	if c.Vpc.IPv6 {
		ways = append(ways, wayOut{"all-to-vpc-ipv6", "Pods and the control plane", allTraffic, wholeVpcIPv6()})
	}
	if c.Vpc.PodCidr != "" {
		ways = append(ways, wayOut{"all-to-pods", "Pods", allTraffic, cidrPeer(c.Vpc.PodCidr)})
	}
	for _, cidr := range c.EgressCidrs {
		if cidr != vpcCidr() && cidr != c.Vpc.PodCidr { // EC2 refuses a second rule for it
			ways = append(ways, wayOut{"all-to-" + cidrID(cidr), "Whatever is in " + cidr, allTraffic, cidrPeer(cidr)})
		}
	}
	return ways
}
