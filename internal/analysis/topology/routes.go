package topology

import (
	"slices"
	"strings"
)

// Way is how a subnet's traffic leaves the VPC.
type Way struct {
	Verdict Verdict
	// Why says what is missing, if the verdict is No.
	Why string
	// Through lists the resources that must exist before it works.
	Through []*Block
}

func noWay(why string) Way { return Way{Verdict: No, Why: why} }

// WayOut says whether machines in one subnet of a place reach the internet.
func (p *Platform) WayOut(place Place, subnet *Block) Way {
	if p.letsOut(place) == No {
		return noWay("no egress rule of " + GroupNames(place) + " lets HTTPS out")
	}
	if why := p.aclStops(subnet); why != "" {
		return noWay(why)
	}
	way, target := p.defaultRoute(subnet)
	switch {
	case way.Verdict != Yes:
		return way
	case target.Type == "aws_internet_gateway":
		public := place.publicAddress.Or(subnet.Get("map_public_ip_on_launch"))
		if public.Absent() || public.Is("false") {
			return noWay(subnet.Path() + " routes to an internet gateway, which is of no use without a public address")
		}
		return way
	}
	natSubnet := target.Link(target.Get("subnet_id"), "aws_subnet")
	onward, gateway := p.defaultRoute(natSubnet)
	if onward.Verdict == No || onward.Verdict == Yes && gateway.Type != "aws_internet_gateway" {
		return noWay("the subnet of " + target.Path() + " has no route to an internet gateway")
	}
	if why := p.aclStops(natSubnet); why != "" {
		return noWay(why)
	}
	return Way{Verdict: onward.Verdict, Through: slices.Concat(way.Through, onward.Through)}
}

// routeTable returns a subnet's table and the association, or else whether it may have one.
func (p *Platform) routeTable(subnet *Block) (table, association *Block, verdict Verdict) {
	if subnet == nil {
		return nil, nil, Maybe
	}
	associations, complete := subnet.Attached("aws_route_table_association", "subnet_id")
	if len(associations) == 0 {
		vpc := VpcOf(subnet)
		mainHasRoutes := vpc == nil || !vpc.FullyDeclared() || len(p.Of("aws_default_route_table", "aws_main_route_table_association")) > 0 ||
			slices.ContainsFunc(p.Of("aws_route"), func(route *Block) bool { return route.Link(route.Get("route_table_id"), "aws_vpc") == vpc })
		return nil, nil, noIfKnown(complete && !mainHasRoutes)
	}
	if table = subnet.Link(associations[0].Get("route_table_id"), "aws_route_table"); table == nil {
		return nil, nil, Maybe
	}
	return table, associations[0], Yes
}

// defaultRoute returns, with a Yes, the internet or NAT gateway that a subnet's default route leads to.
func (p *Platform) defaultRoute(subnet *Block) (Way, *Block) {
	table, association, verdict := p.routeTable(subnet)
	if verdict == No {
		return noWay(subnet.Path() + " is associated with no route table"), nil
	}
	if verdict == Maybe {
		return Way{Verdict: Maybe}, nil
	}
	type route struct {
		at                        *Block
		destination, nat, gateway Value
	}
	var routes []route
	for _, inline := range table.Get("route").Items() {
		routes = append(routes, route{table, inline.Get("cidr_block"), inline.Get("nat_gateway_id"), inline.Get("gateway_id")})
	}
	separate, complete := table.Attached("aws_route", "route_table_id")
	for _, b := range separate {
		routes = append(routes, route{b, b.Get("destination_cidr_block"), b.Get("nat_gateway_id"), b.Get("gateway_id")})
	}
	for _, r := range routes {
		for kind, id := range map[string]Value{"aws_nat_gateway": r.nat, "aws_internet_gateway": r.gateway} {
			if target := table.Link(id, kind); target != nil && r.destination.Is("0.0.0.0/0") {
				return Way{Verdict: Yes, Through: []*Block{association, r.at}}, target
			}
		}
	}
	// Any other route may lead to a proxy, a firewall or a VPC that has the endpoints.
	if len(routes) > 0 || !complete || !table.Get("propagating_vgws").Absent() {
		return Way{Verdict: Maybe}, nil
	}
	return noWay(table.Path() + " has no default route"), nil
}

// WayTo says whether machines in one subnet of a place reach an AWS service, such as "ecr.api", by an endpoint or the internet.
func (p *Platform) WayTo(place Place, subnet *Block, service string) Way {
	out := p.WayOut(place, subnet)
	vpc := place.In(subnet).Vpc()
	if vpc == nil {
		return Way{Verdict: max(out.Verdict, Maybe), Through: out.Through}
	}
	endpoints, complete := vpc.Attached("aws_vpc_endpoint", "vpc_id")
	why := "there is no VPC endpoint for it"
	for _, endpoint := range endpoints {
		serves := servesService(endpoint, service)
		complete = complete && serves != Maybe
		if serves != Yes {
			continue
		}
		if !endpoint.Get("vpc_endpoint_type").Is("Interface") {
			if p.letsOutToS3(place) == No {
				return noWay("no egress rule of " + GroupNames(place) + " lets HTTPS out to its prefix list")
			}
			if p.routesTo(subnet, endpoint) != No {
				return Way{Verdict: Yes, Through: []*Block{endpoint}}
			}
			why = endpoint.Path() + " is not in their route table"
			continue
		}
		if dns := endpoint.Get("private_dns_enabled"); dns.Absent() || dns.Is("false") {
			complete = complete && len(p.Of("aws_route53_zone", "aws_route53_zone_association")) == 0
			why = endpoint.Path() + " has no private DNS"
			continue
		}
		// With private DNS the name leads to the endpoint, even where there is a way out.
		if blocked := p.Blocked(place.In(subnet), PlaceOf(endpoint, endpoint.Get("subnet_ids"), endpoint.Get("security_group_ids")), TCP(443)); blocked != "" {
			return noWay(blocked)
		}
		return Way{Verdict: Yes, Through: []*Block{endpoint}}
	}
	if out.Verdict != No {
		return out
	}
	return Way{Verdict: noIfKnown(complete), Why: out.Why + ", and " + why}
}

func (p *Platform) routesTo(subnet, endpoint *Block) Verdict {
	table, _, verdict := p.routeTable(subnet)
	if table == nil {
		return verdict
	}
	direct, allDirect := table.Attached("aws_vpc_endpoint", "route_table_ids")
	associations, allAssociations := table.Attached("aws_vpc_endpoint_route_table_association", "route_table_id")
	return max(Sure(slices.Contains(direct, endpoint)), noIfKnown(allDirect && allAssociations && len(associations) == 0))
}

func servesService(endpoint *Block, service string) Verdict {
	names := endpoint.Get("service_name").Items()
	if source, _ := endpoint.Get("service_name").Ref(); source != nil {
		if source.Get("service").Known() {
			return Sure(source.Get("service").Is(service))
		}
		for _, filter := range source.Get("filter").Items() {
			if filter.Get("name").Is("service-name") {
				names = filter.Get("values").Items()
			}
		}
	}
	verdict := No
	for _, name := range names {
		last := name.WithText(name.Text()[strings.LastIndex(name.Text(), ".")+1:])
		verdict = max(verdict, Sure(strings.HasSuffix(name.Text(), "."+service)), noIfKnown(last.Known()))
	}
	return verdict
}

// IsPublic reports whether a subnet's default route leads to an internet gateway.
func (p *Platform) IsPublic(subnet *Block) bool {
	_, target := p.defaultRoute(subnet)
	return target != nil && target.Type == "aws_internet_gateway"
}
