package topology

import (
	"fmt"
	"slices"
)

// ephemeralPort is one in the range from which Linux and NAT gateways both pick a connection's own.
const ephemeralPort = 40000

// aclStops says how a subnet's network ACL surely stops HTTPS to the internet, or returns "".
func (p *Platform) aclStops(subnet *Block) string {
	acl := aclOf(subnet)
	for _, need := range []struct {
		direction Direction
		port      int
		what      string
	}{{Egress, 443, "HTTPS out"}, {Ingress, ephemeralPort, "the answers to HTTPS in, on ports 1024 to 65535"}} {
		if acl != nil && aclAllows(acl, need.direction, TCP(need.port)) == No {
			return fmt.Sprintf("%s does not let %s", acl, need.what)
		}
	}
	return ""
}

// aclOf returns nil for the VPC's default, which allows everything until it is changed.
func aclOf(subnet *Block) *Block {
	if subnet == nil {
		return nil
	}
	if acls, _ := subnet.Attached("aws_network_acl", "subnet_ids"); len(acls) > 0 {
		return acls[0]
	}
	if associations, _ := subnet.Attached("aws_network_acl_association", "subnet_id"); len(associations) > 0 {
		return subnet.Link(associations[0].Get("network_acl_id"), "aws_network_acl")
	}
	return nil
}

type aclRule struct {
	Rule
	number int
	allows bool
}

// aclAllows is about traffic with any public address. The rule with the lowest number that matches decides.
func aclAllows(acl *Block, direction Direction, traffic Traffic) Verdict {
	var rules []aclRule
	separate, known := acl.Attached("aws_network_acl_rule", "network_acl_id")
	add := func(get func(string, ...string) Value) {
		number, numbered := get("rule_no").Or(get("rule_number")).Int()
		rule := Rule{Protocol: get("protocol"), From: get("from_port"), To: get("to_port"), Cidrs: get("cidr_block").Items()}
		rules, known = append(rules, aclRule{rule, number, !get("action").Or(get("rule_action")).Is("deny")}), known && numbered
	}
	for _, inline := range acl.Get(string(direction)).Items() {
		add(func(name string, _ ...string) Value { return inline.Get(name) })
	}
	for _, b := range separate {
		if b.Get("egress").Is("true") == (direction == Egress) {
			add(b.Get)
		}
	}
	slices.SortFunc(rules, func(a, b aclRule) int { return a.number - b.number })
	for _, rule := range rules {
		carries := rule.Carries(traffic)
		public := slices.ContainsFunc(rule.Cidrs, func(cidr Value) bool {
			prefix, parsed := cidr.Prefix()
			return cidr.Text() != "" && (!parsed || !isPrivate(prefix))
		})
		if rule.allows && carries != No && public {
			return Maybe
		}
		if carries == Yes && rule.OpenToAll() {
			break
		}
	}
	return noIfKnown(known)
}
