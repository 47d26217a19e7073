package topology

import "slices"

// IPv6 reports whether the cluster's pods are known to have addresses of that family.
func (c *Cluster) IPv6() bool { return c.Get("kubernetes_network_config", "ip_family").Is("ipv6") }

// BlockedOverIPv6 is Blocked for the other family.
func (p *Platform) BlockedOverIPv6(from, to Place, traffic Traffic) string {
	return p.blocked(from, to, traffic, peerOverIPv6)
}

// peerOverIPv6 is sure of no range but ::/0, since AWS chooses a VPC's during the apply.
func peerOverIPv6(place Place) func(Rule) Verdict {
	return func(r Rule) Verdict {
		verdict := PeerByGroup(place)(r)
		for _, cidr := range r.ipv6Cidrs {
			verdict = max(verdict, Sure(cidr.Is("::/0")), Maybe)
		}
		return verdict
	}
}

// WayOutOverIPv6 is WayOut for the other family. Any IPv6 route may lead there.
func (p *Platform) WayOutOverIPv6(place Place, subnet *Block) Way {
	lets, _ := p.Permits(place, Egress, TCP(443), func(r Rule) Verdict { return noIfKnown(!r.vague && len(r.ipv6Cidrs) == 0) })
	if lets == No {
		return noWay("no egress rule of " + GroupNames(place) + " lets HTTPS out over IPv6")
	}
	table, _, _ := p.routeTable(subnet)
	if table == nil {
		return Way{Verdict: Maybe}
	}
	routes, complete := table.Attached("aws_route", "route_table_id")
	inline := slices.ContainsFunc(table.Get("route").Items(), func(route Value) bool { return route.Get("ipv6_cidr_block").Text() != "" })
	if complete && !inline && !slices.ContainsFunc(routes, func(b *Block) bool { return !b.Get("destination_ipv6_cidr_block").Absent() }) {
		return noWay(table.Path() + " has no IPv6 route")
	}
	return Way{Verdict: Maybe}
}
