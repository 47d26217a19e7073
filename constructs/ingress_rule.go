package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// IngressRule is an entry of `allowFrom`. It opens each of its ports to each of its sources, of which it needs one.
type IngressRule struct {
	// Protocol is the protocol to admit: tcp, udp, icmp or all. Default: tcp.
	Protocol string `yaml:"protocol"`
	// Ports are the ports to open, each written like 9100 or 9400-9410. No tokens. Required for tcp and udp, but the control plane's default is
	// 443.
	Ports []string `yaml:"ports"`
	// Cidrs are IPv4 ranges to admit.
	Cidrs []string `yaml:"cidrs"`
	// SecurityGroupIDs are security groups whose members to admit.
	SecurityGroupIDs []string `yaml:"securityGroupIds"`
	// PrefixListIDs are managed prefix lists to admit.
	PrefixListIDs []string `yaml:"prefixListIds"`
}

var (
	// A rule's name is its description in EC2, which takes few characters.
	ingressRuleName = check.NewFormat(`[A-Za-z0-9][\w-]{0,62}`, "a valid name for a rule", "use up to 63 letters, digits, - and _")
	leadingZero     = regexp.MustCompile(`\b0\d`)
	prefixListID    = check.ID("pl", "a prefix list")
)

func (r IngressRule) protocol() string { return cmp.Or(r.Protocol, "tcp") }

func (r IngressRule) hasPorts() bool { return r.protocol() == "tcp" || r.protocol() == "udp" }

func parsePorts(text string) (from, to int, ok bool) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.ParseUint(first, 10, 16)
	high, highErr := strconv.ParseUint(last, 10, 16)
	return int(low), int(high), lowErr == nil && highErr == nil && low <= high && !leadingZero.MatchString(text)
}

func checkIngressRules(faults *fault.List, rules map[string]IngressRule) {
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		path := fault.At("allowFrom", name)
		ingressRuleName.Require(faults, path, name)
		faults.Nest(path, rules[name].validate())
	}
}

func (r IngressRule) validate() (faults fault.List) {
	check.OneOf(&faults, fault.At("protocol"), r.Protocol, "tcp", "udp", "icmp", "all")
	switch {
	case r.hasPorts() && len(r.Ports) == 0:
		faults.Add(fault.At("ports"), "", "is missing", "list ports or ranges, such as [22, 9400-9410]")
	case len(r.Ports) > 0 && (r.Protocol == "icmp" || r.Protocol == "all"):
		faults.Add(fault.At("ports"), "", "would not narrow a rule for the protocol "+r.Protocol, "remove them, or use tcp or udp")
	}
	check.Each(&faults, fault.At("ports"), r.Ports, func(path fault.Path, text string) {
		if _, _, ok := parsePorts(text); !ok {
			faults.Add(path, text, "is not a port or a range of ports",
				"write it like 9100 or 9400-9410, up to 65535 and with the lower port first")
		}
	})
	if len(r.Cidrs)+len(r.SecurityGroupIDs)+len(r.PrefixListIDs) == 0 {
		faults.Add(nil, "", "admits nobody", "give it cidrs, securityGroupIds or prefixListIds, or remove it")
	}
	check.Each(&faults, fault.At("cidrs"), r.Cidrs, func(path fault.Path, cidr string) { check.Cidr(&faults, path, cidr) })
	checkIDs(&faults, fault.At("securityGroupIds"), r.SecurityGroupIDs, securityGroupID)
	checkIDs(&faults, fault.At("prefixListIds"), r.PrefixListIDs, prefixListID)
	return faults
}

func checkIDs(faults *fault.List, path fault.Path, ids []string, format check.Format) {
	check.Each(faults, path, ids, func(path fault.Path, id string) { format.Check(faults, path, id) })
}

// opening is one rule as EC2 has it: one range of ports and one source.
type opening struct {
	// id is made of what the rule admits, and not of its name. EC2 refuses a rule that it has
	// already, so one that moved to another address could be created before the old one is gone.
	id, rule string
	on       ports
	from     peer
}

// openings lists what the rules admit, each thing once.
func openings(rules map[string]IngressRule) (all []opening) {
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		for _, on := range rules[name].portRanges() {
			for _, source := range rules[name].sources(name) {
				id := on.id() + "-from-" + source.id
				if !slices.ContainsFunc(all, func(o opening) bool { return o.id == id }) {
					all = append(all, opening{id, name, on, source.peer})
				}
			}
		}
	}
	return all
}

func (r IngressRule) portRanges() (ranges []ports) {
	switch r.protocol() {
	case "all":
		return []ports{allTraffic}
	case "icmp":
		return []ports{{"icmp", number(-1), number(-1)}} // every type and code
	}
	for _, text := range r.Ports {
		from, to, _ := parsePorts(text)
		ranges = append(ranges, ports{r.protocol(), number(from), number(to)})
	}
	return ranges
}

func (p ports) id() string {
	switch {
	case p.from == nil:
		return "all"
	case *p.from < 0:
		return p.protocol
	case *p.from == *p.to:
		return fmt.Sprintf("%s-%.0f", p.protocol, *p.from)
	default:
		return fmt.Sprintf("%s-%.0f-%.0f", p.protocol, *p.from, *p.to)
	}
}

type ruleSource struct {
	id   string
	peer peer
}

func (r IngressRule) sources(name string) (sources []ruleSource) {
	add := func(value string, from peer) {
		id := cidrID(value)
		if !check.Known(value) { // a token has only its place to be known by
			id = name + "-" + strconv.Itoa(len(sources))
		}
		sources = append(sources, ruleSource{id, from})
	}
	for _, cidr := range r.Cidrs {
		add(cidr, cidrPeer(cidr))
	}
	for _, id := range r.SecurityGroupIDs {
		add(id, peer{groupID: &id})
	}
	for _, id := range r.PrefixListIDs {
		add(id, peer{prefixListID: &id})
	}
	return sources
}
