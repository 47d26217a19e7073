package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var clusterReachRules = []Rule{
	{
		ID: "node-api-unreachable", Summary: "Nodes have no way to the Kubernetes API.", check: checkNodesReachAPI,
		Consequence: "The nodes never join, and their group fails after 20 to 35 minutes.",
		Remedy:      "Turn the private endpoint on, and admit TCP 443 from the nodes' security group to the control plane's.",
		scope:       ofNodeFirewalls,
	},
	{
		ID: "node-registry-unreachable", Summary: "Nodes have no way to EC2, ECR or S3.", check: checkNodesReachServices,
		Consequence: "The nodes cannot pull the CNI's image or get addresses, so they never turn Ready.",
		Remedy:      "Route their subnets to a NAT gateway, or add VPC endpoints for ec2, ecr.api, ecr.dkr and s3. A public subnet must map public addresses, and their security groups (cluster.egressCidrs in drydock.yaml) and network ACLs must let HTTPS out.",
		scope:       ofAll(ofNodeWays, ofHostedWays),
	},
	{
		ID: "webhook-unreachable", Summary: "The control plane cannot reach a kubelet or a webhook.", check: checkWebhooks,
		Consequence: "Whatever the webhook must admit is never created; without the kubelet's port, logs and exec time out.",
		Remedy:      "Admit that port from the control plane's security group to the nodes'.",
		scope:       ofNodeFirewalls,
	},
	{
		ID: "dns-unreachable", Summary: "Nodes cannot reach the nodes that run coredns.", check: checkDNS,
		Consequence: "Pods fail to resolve names, always or at random.",
		Remedy:      "Admit TCP and UDP 53, or all traffic, between the security groups of the cluster's nodes.",
		scope:       ofNodeFirewalls,
	},
	{
		ID: "credentials-unreachable", Summary: "Nodes have no way to the service that gives pods their role.", check: checkCredentialServices,
		Consequence: "The pods get no credentials, and their calls to AWS time out.",
		Remedy:      "Add the VPC endpoint eks-auth for Pod Identity or sts for IRSA, or route the subnets to a NAT gateway.",
		scope:       ofNodeWays,
	},
	{
		ID: "image-unreachable", Summary: "A chart's image is on a public registry, and no node has a way out.", check: checkPublicImages,
		Consequence: "The pods stay in ImagePullBackOff, and the release times out.",
		Remedy:      "Copy the images to ECR and point the chart there (imageMirror in drydock.yaml), or add a NAT gateway.",
		scope:       ofNodeWays,
	},
	{
		ID: "deployer-api-unreachable", Severity: Warning, Summary: "The API is private and admits only the nodes, yet Terraform must reach it.", check: checkDeployerReachesAPI,
		Consequence: "The first Kubernetes or Helm resource times out, unless you deploy from a node's security group.",
		Remedy:      "Admit the range that you deploy from (cluster.privateAccessCidrs), or turn the public endpoint on.",
		scope:       ofObjects,
	},
	{
		ID: "efa-rules-missing", Summary: "An EFA group's security group does not allow all traffic to and from itself.", check: checkEfaRules,
		Consequence: "EFA's health check fails, or collective operations hang.",
		Remedy:      "Give the group an ingress and an egress rule for all protocols that name the group itself; a CIDR is no substitute.",
		scope:       ofEfa,
	},
}

func checkNodesReachAPI(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		access := f.Cluster.Get("vpc_config")
		if private := access.Get("endpoint_private_access"); !private.Absent() && !private.Is("false") {
			if why := p.Blocked(f.Place, f.Cluster.ControlPlane, topology.TCP(443)); why != "" {
				report(f.Block, "%s cannot reach the private endpoint: %s", f.Noun(), why)
			}
			continue
		}
		for _, subnet := range f.Place.KnownSubnets() {
			way := p.WayOut(f.Place, subnet)
			if way.Verdict == topology.No {
				report(f.Block, "the cluster has no private endpoint, and %s cannot reach the public one: %s", f.Noun(), way.Why)
			} else if way.Verdict == topology.Yes && admitsOnlyFixedAddresses(p, access.Get("public_access_cidrs")) {
				report(f.Block, "the cluster has no private endpoint, and its public_access_cidrs cannot hold the address that %s will get", f.Noun())
			}
		}
	}
}

// admitsOnlyFixedAddresses reports whether the ranges were written before any NAT address was allocated.
func admitsOnlyFixedAddresses(p *platform, cidrs value) bool {
	givenAddress := slices.ContainsFunc(p.Of("aws_nat_gateway"), func(nat *block) bool {
		address := nat.Link(nat.Get("allocation_id"), "aws_eip")
		return address == nil || address.Imported || !address.Get("address").Or(address.Get("public_ipv4_pool")).Absent()
	})
	return !givenAddress && every(cidrs.Items(), func(cidr value) bool {
		prefix, known := cidr.Prefix()
		return known && prefix.Bits() > 8
	})
}

var (
	imageServices = []string{"ecr.api", "ecr.dkr", "s3"}
	bootServices  = append([]string{"ec2"}, imageServices...)
)

// hostedFleets are the machines that EKS runs itself, in its own security group: Fargate's, and those of Auto Mode's built-in pools.
func hostedFleets(p *platform) (fleets []*fleet) {
	for _, c := range p.Clusters {
		add := func(at *block, subnets value) {
			place := topology.PlaceOf(at, subnets, value{})
			place.Groups = []*block{c.Block}
			fleets = append(fleets, &fleet{Block: at, Kind: topology.Managed, Cluster: c, Place: place})
		}
		if c.AutoMode() && !c.Get("compute_config", "node_pools").Absent() {
			add(c.Block, c.Get("vpc_config", "subnet_ids"))
		}
		for _, class := range topology.Where(p.NodeClasses(c), topology.NodeClass.IsPlaced) {
			fleets = append(fleets, &fleet{Block: class.Block, Kind: topology.Managed, Cluster: c, Place: class.Place})
		}
		for _, profile := range c.FargateProfiles() {
			add(profile, profile.Get("subnet_ids"))
		}
	}
	return fleets
}

func checkNodesReachServices(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		reportUnreachable(p, report, f, bootServices...)
	}
	for _, f := range hostedFleets(p) {
		// Auto Mode picks among the subnets, and tries another if a node does not join.
		if f.Block != f.Cluster.Block || every(f.Place.Subnets, func(s *block) bool { return p.WayTo(f.Place, s, "ecr.dkr").Verdict == topology.No }) {
			reportUnreachable(p, report, f, imageServices...)
		}
	}
}

// reportUnreachable names the first subnet from which some of the services cannot be reached.
func reportUnreachable(p *platform, report reporter, f *fleet, services ...string) {
	for _, subnet := range f.Place.KnownSubnets() {
		var missing []string
		var why string
		for _, service := range services {
			if way := p.WayTo(f.Place, subnet, service); way.Verdict == topology.No {
				missing, why = append(missing, service), way.Why
			}
		}
		if len(missing) > 0 {
			report(f.Block, "%s cannot reach %s: %s", f.Noun(), strings.Join(missing, ", "), why)
			return
		}
	}
}

// webhookKeys are the values by which charts move their webhook, or switch it off.
var webhookKeys = []string{
	"webhookBindPort", "webhook.port", "webhook.securePort", "webhook.create", "webhooks", "listenPort", "controllerManager.port", "disableValidatingWebhook",
	"controller.admissionWebhooks", "admissionController.webhookServer", "admissionWebhooks.create", "manager.ports",
}

func checkWebhooks(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		if why := p.Blocked(f.Cluster.ControlPlane, f.Place, topology.TCP(10250)); why != "" {
			report(f.Block, "the control plane cannot reach the kubelets of %s: %s", f.Noun(), why)
		}
	}
	eachInstalled(p, func(c *cluster, s installed) {
		if s.WebhookPort == 0 || s.release != nil && slices.ContainsFunc(webhookKeys, func(key string) bool { return !s.value(key).Absent() }) {
			return
		}
		for _, f := range systemFleets(c) {
			if why := p.Blocked(c.ControlPlane, f.Place, topology.TCP(s.WebhookPort)); why != "" {
				report(s.at, "the control plane cannot reach the webhook of %s: %s", s.name, why)
			}
		}
	})
}

func checkDNS(p *platform, report reporter) {
	for _, c := range p.Clusters {
		// One fleet stands for all that share its groups and subnets, which keeps this from growing with the square of the fleets.
		var hosts []*fleet
		for _, f := range systemFleets(c) {
			if !slices.ContainsFunc(hosts, func(h *fleet) bool {
				return slices.Equal(h.Place.Groups, f.Place.Groups) && slices.Equal(h.Place.Subnets, f.Place.Subnets)
			}) {
				hosts = append(hosts, f)
			}
		}
		for _, f := range c.Fleets {
			for _, host := range hosts {
				if why := p.Blocked(f.Place, host.Place, topology.UDP(53)); why != "" {
					report(f.Block, "%s cannot reach coredns on %s: %s", f.Noun(), host, why)
					break
				}
			}
		}
	}
}

func checkCredentialServices(p *platform, report reporter) {
	for _, c := range p.Clusters {
		var services []string
		if slices.ContainsFunc(bindingsIn(p, c), func(b binding) bool { return !b.irsa }) {
			services = append(services, "eks-auth")
		}
		if slices.ContainsFunc(bindingsIn(p, c), func(b binding) bool { return b.irsa }) {
			services = append(services, "sts")
		}
		for _, f := range systemFleets(c) {
			reportUnreachable(p, report, f, services...)
		}
	}
}

func checkPublicImages(p *platform, report reporter) {
	eachInstalled(p, func(c *cluster, s installed) {
		key, public := s.publicImage()
		if !public || !p.KnowsItsNodes(c) {
			return
		}
		if every(c.Fleets, func(f *fleet) bool {
			return every(f.Place.Subnets, func(subnet *block) bool { return p.WayOut(f.Place, subnet).Verdict == topology.No })
		}) {
			report(s.at, "%s is not set, so %s pulls from the internet, which no node reaches", key, s.name)
		}
	})
}

func checkDeployerReachesAPI(p *platform, report reporter) {
	for _, c := range p.Clusters {
		if !c.Get("vpc_config", "endpoint_public_access").Is("false") || len(p.Objects(c)) == 0 {
			continue
		}
		admits, _ := p.Permits(c.ControlPlane, topology.Ingress, topology.TCP(443), func(rule topology.Rule) topology.Verdict {
			return topology.Sure(len(rule.Cidrs) > 0 || !every(rule.Groups, func(group *block) bool { return isOfCluster(p, c, group) }))
		})
		if admits == topology.No {
			report(c.Block, "its endpoint is private, and only its own nodes' groups may reach it")
		}
	}
}

// isOfCluster reports whether a security group is the cluster's or its nodes', or is one that nothing else in the output uses.
func isOfCluster(p *platform, c *cluster, group *block) bool {
	if group == nil {
		return false
	}
	instances, _ := group.Attached("aws_instance", "vpc_security_group_ids")
	return len(instances) == 0 && !slices.ContainsFunc(p.Fleets, func(f *fleet) bool { return f.Cluster != c && slices.Contains(f.Place.Groups, group) })
}

// usesEfa reports whether a fleet's machines get an EFA. HyperPod attaches one wherever the type has it.
func usesEfa(f *fleet) bool {
	if f.Kind == topology.HyperPod {
		return slices.ContainsFunc(knownTypes(f), func(t instanceType) bool { return t.EFAInterfaces > 0 })
	}
	return slices.ContainsFunc(f.Template.Get("network_interfaces").Items(), func(card value) bool { return card.Get("interface_type").Is("efa", "efa-only") })
}

func checkEfaRules(p *platform, report reporter) {
	check := func(at *block, place topology.Place) {
		for _, direction := range []topology.Direction{topology.Ingress, topology.Egress} {
			if allowed, _ := p.Permits(place, direction, topology.AllTraffic, topology.PeerByGroup(place)); allowed == topology.No {
				report(at, "it uses EFA, and no %s rule of %s allows all traffic with the group itself", direction, topology.GroupNames(place))
			}
		}
	}
	for _, f := range topology.Where(p.Fleets, usesEfa) {
		check(f.Block, f.Place)
	}
	for _, fileSystem := range p.Of(lustreType) {
		if fileSystem.Get("efa_enabled").Is("true") {
			check(fileSystem, topology.LustrePlace(fileSystem))
		}
	}
}
