package topology

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Traffic is a protocol and a port. Everything is the protocol "-1".
type Traffic struct {
	Protocol string
	Port     int
}

// AllTraffic is what EFA needs.
var AllTraffic = Traffic{Protocol: "-1"}

// TCP returns the traffic to a TCP port.
func TCP(port int) Traffic { return Traffic{"tcp", port} }

// UDP returns the traffic to a UDP port.
func UDP(port int) Traffic { return Traffic{"udp", port} }

func (t Traffic) String() string {
	if t == AllTraffic {
		return "all traffic"
	}
	return fmt.Sprintf("%s %d", strings.ToUpper(t.Protocol), t.Port)
}

// Direction is ingress or egress.
type Direction string

// The directions of a rule.
const (
	Ingress Direction = "ingress"
	Egress  Direction = "egress"
)

// Rule is a security group rule, in whichever of Terraform's three forms it was written.
type Rule struct {
	// At is the resource that declares it.
	At                 *Block
	Protocol, From, To Value
	// Cidrs and Groups are its peers. A nil group is one that is not in this output.
	Cidrs  []Value
	Groups []*Block
	// ipv6Cidrs are its peers of the other family.
	ipv6Cidrs []Value
	// toS3 is set if its peer is the prefix list of a service with a gateway endpoint.
	toS3 bool
	// vague is set if it also has peers that cannot be known.
	vague bool
}

// Peers is how many rules AWS counts this one as, at least.
func (r Rule) Peers() int {
	if r.toS3 {
		return len(r.Cidrs) + len(r.Groups) + 1
	}
	return len(r.Cidrs) + len(r.Groups)
}

type ruleKey struct {
	group     *Block
	direction Direction
}

type ruleSet struct {
	rules    []Rule
	complete bool
}

// Rules returns a security group's rules, and whether it can have no more.
func (p *Platform) Rules(group *Block, direction Direction) (rules []Rule, complete bool) {
	if group == nil {
		return nil, false
	}
	key := ruleKey{group, direction}
	if _, read := p.rules[key]; !read {
		p.rules[key] = readRules(group, direction)
	}
	return p.rules[key].rules, p.rules[key].complete
}

func readRules(group *Block, direction Direction) ruleSet {
	var rules []Rule
	add := func(at *Block, get func(string) Value) {
		rule := Rule{
			At: at, Protocol: get("protocol").Or(get("ip_protocol")), From: get("from_port"), To: get("to_port"),
			Cidrs:     slices.Concat(get("cidr_blocks").Items(), get("cidr_ipv4").Items()),
			ipv6Cidrs: slices.Concat(get("ipv6_cidr_blocks").Items(), get("cidr_ipv6").Items()),
		}
		for _, id := range slices.Concat(get("prefix_list_ids").Items(), get("prefix_list_id").Items()) {
			ofService := at.Link(id, "data.aws_prefix_list") != nil
			rule.toS3, rule.vague = rule.toS3 || ofService, rule.vague || !ofService
		}
		for _, id := range slices.Concat(get("security_groups").Items(), get("source_security_group_id").Items(), get("referenced_security_group_id").Items()) {
			rule.Groups, rule.vague = append(rule.Groups, groupOf(at, id)), rule.vague || id.Unresolved()
		}
		if get("self").Is("true") {
			rule.Groups = append(rule.Groups, group)
		}
		rules = append(rules, rule)
	}
	if group.Type == clusterType {
		name := group.Get("name")
		own := Rule{At: group, Protocol: name.WithText("-1"), Groups: []*Block{group}}
		if direction == Egress {
			own.Cidrs, own.ipv6Cidrs = []Value{name.WithText("0.0.0.0/0")}, []Value{name.WithText("::/0")}
		}
		rules = append(rules, own)
	}
	for _, inline := range group.Get(string(direction)).Items() {
		add(group, func(name string) Value { return inline.Get(name) })
	}
	modern, allModern := group.Attached("aws_vpc_security_group_"+string(direction)+"_rule", "security_group_id")
	classic, allClassic := group.Attached("aws_security_group_rule", "security_group_id")
	for _, b := range slices.Concat(modern, Where(classic, func(b *Block) bool { return !b.Get("type").Known() || b.Get("type").Is(string(direction)) })) {
		add(b, func(name string) Value { return b.Get(name) })
	}
	return ruleSet{rules, allModern && allClassic}
}

// Carries reports whether the rule is about some traffic.
func (r Rule) Carries(traffic Traffic) Verdict {
	from, fromKnown := r.From.Int()
	to, toKnown := r.To.Int()
	switch {
	case r.Protocol.Is("-1", "all"):
		return Yes
	case !r.Protocol.Known():
		return Maybe
	case !strings.EqualFold(r.Protocol.Text(), traffic.Protocol) && !r.Protocol.Is(map[string]string{"tcp": "6", "udp": "17"}[traffic.Protocol]):
		return No
	case !fromKnown || !toKnown:
		return Maybe
	}
	return Sure(from <= traffic.Port && traffic.Port <= to)
}

// OpenToAll reports whether the rule's peer is every address.
func (r Rule) OpenToAll() bool {
	return slices.ContainsFunc(r.Cidrs, func(cidr Value) bool { return cidr.Is("0.0.0.0/0") })
}

func (r Rule) names(peer Place) Verdict {
	verdict := noIfKnown(!r.vague && (!peer.anyGroups || len(r.Groups) == 0))
	for _, group := range r.Groups {
		if slices.Contains(peer.Groups, group) {
			verdict = max(verdict, max(Sure(group != nil), Maybe))
		}
	}
	for _, cidr := range r.Cidrs {
		if prefix, known := cidr.Prefix(); known {
			verdict = max(verdict, peer.within(prefix))
		} else {
			verdict = max(verdict, Maybe)
		}
	}
	return verdict
}

// Permits reports whether any rule of a place's groups carries the traffic and passes a test of its peers.
// It also returns the resources that declare the rules which surely do.
func (p *Platform) Permits(place Place, direction Direction, traffic Traffic, peers func(Rule) Verdict) (Verdict, []*Block) {
	verdict := noIfKnown(len(place.Groups) > 0)
	var by []*Block
	for _, group := range place.Groups {
		rules, complete := p.Rules(group, direction)
		verdict = max(verdict, noIfKnown(complete))
		for _, rule := range rules {
			fits := min(rule.Carries(traffic), peers(rule))
			if verdict = max(verdict, fits); fits == Yes {
				by = append(by, rule.At)
			}
		}
	}
	return verdict, by
}

// Peer is the test that a rule names a place, by group or by range.
func Peer(place Place) func(Rule) Verdict { return func(r Rule) Verdict { return r.names(place) } }

// PeerByGroup is Peer for EFA, whose traffic has no IP address that a range could match.
func PeerByGroup(place Place) func(Rule) Verdict {
	return func(r Rule) Verdict {
		r.Cidrs = nil
		return r.names(place)
	}
}

// Blocked says which security groups surely stop the traffic, or returns "".
func (p *Platform) Blocked(from, to Place, traffic Traffic) string {
	return p.blocked(from, to, traffic, Peer)
}

func (p *Platform) blocked(from, to Place, traffic Traffic, peer func(Place) func(Rule) Verdict) string {
	sources := from.Subnets
	if len(sources) == 0 {
		sources = []*Block{nil}
	}
	if out, _ := p.Permits(from, Egress, traffic, peer(to)); out == No {
		return fmt.Sprintf("no egress rule of %s lets %s out to it", GroupNames(from), traffic)
	}
	for _, subnet := range sources {
		if in, _ := p.Permits(to, Ingress, traffic, peer(from.In(subnet))); in == No {
			return fmt.Sprintf("no ingress rule of %s admits %s from there", GroupNames(to), traffic)
		}
	}
	return ""
}

// letsOut reports whether the place's groups let HTTPS out to public addresses.
func (p *Platform) letsOut(from Place) Verdict {
	verdict, _ := p.Permits(from, Egress, TCP(443), func(r Rule) Verdict {
		public := slices.ContainsFunc(r.Cidrs, func(cidr Value) bool {
			prefix, known := cidr.Prefix()
			return !known || !isPrivate(prefix)
		})
		return max(Sure(r.OpenToAll()), noIfKnown(!r.vague && !public))
	})
	return verdict
}

// letsOutToS3 is letsOut for a gateway endpoint, behind which a service keeps its public addresses.
func (p *Platform) letsOutToS3(from Place) Verdict {
	listed, _ := p.Permits(from, Egress, TCP(443), func(r Rule) Verdict { return Sure(r.toS3) })
	return max(listed, p.letsOut(from))
}

func isPrivate(prefix netip.Prefix) bool { return prefix.Addr().IsPrivate() && prefix.Bits() >= 8 }

// GroupNames lists a place's security groups for people.
func GroupNames(place Place) string {
	var names []string
	for _, group := range place.Groups {
		switch {
		case group == nil:
		case group.Type == clusterType:
			names = append(names, "EKS's own group")
		default:
			names = append(names, group.Path())
		}
	}
	return strings.Join(names, " or ")
}
