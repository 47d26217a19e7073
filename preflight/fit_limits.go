package preflight

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var limitRules = []Rule{
	{
		ID: "limit-exceeded", Summary: "A size or a count is over a limit that AWS does not raise.", check: checkLimits,
		Consequence: "AWS refuses it when the apply reaches that resource, perhaps stacks later.",
		Remedy:      "Shorten it, merge entries with wildcards or wider ranges, or spread them over more resources.",
		scope:       ofResources,
	},
	{
		ID: "quota-exceeded", Severity: Warning, Summary: "A size or a count is over the default of a quota that AWS can raise.", check: checkQuotas,
		Consequence: "Unless the account's quota is higher, AWS refuses what goes beyond it.",
		Remedy:      "Use fewer, or have the quota raised in Service Quotas first and then waive this finding.",
		scope:       ofResources,
	},
}

// A meter tells how much of something each resource has. What only an apply can know counts as nothing.
type meter func(p *platform, record func(at *block, amount int))

// bound is what AWS allows of something. Its quota, the default of one that can be raised, or its limit may be 0 for none.
type bound struct {
	// says describes an amount.
	says         string
	quota, limit int
	meter        meter
}

// bounds are from the quota pages of IAM, EKS and VPC, and from the services' API models.
var bounds = []bound{
	{"its inline policies have %d characters together", 0, 10240, each("aws_iam_role", inlinePolicySize)},
	{"it has %d managed policies", 10, 25, each("aws_iam_role", managedPolicies)},
	{"its trust policy has %d characters", 2048, 8192, each("aws_iam_role", func(b *block) int { return policySize(b.Get("assume_role_policy")) })},
	{"it has %d characters", 0, 6144, each("aws_iam_policy", func(b *block) int { return policySize(b.Get("policy")) })},
	{"it is one of %d roles", 1000, 0, together("aws_iam_role", func(*block) string { return "" })},

	{"it has %d managed node groups", 30, 0, each("aws_eks_cluster", attached("aws_eks_node_group", "cluster_name"))},
	{"it has %d access entries", 0, 3000, each("aws_eks_cluster", attached(accessEntryType, "cluster_name"))},
	{"its public endpoint admits %d ranges", 0, 40, each("aws_eks_cluster", items("vpc_config", "public_access_cidrs"))},
	{"it has %d security groups", 0, 4, each("aws_eks_cluster", items("vpc_config", "security_group_ids"))},
	{"it may grow to %d nodes", 450, 0, each("aws_eks_node_group", mostNodes)},
	{"it has %d taints", 0, 50, each("aws_eks_node_group", items("taint"))},
	{"it has %d characters in a label's key", 0, 63, each("aws_eks_node_group", longestLabelKey)},

	{"it has %d ingress rules", 60, 1000, securityRules(topology.Ingress)},
	{"it has %d egress rules", 60, 1000, securityRules(topology.Egress)},
	{"its machines have %d security groups", 5, 16, groupsOfFleets},
	{"it has %d subnets", 200, 0, each("aws_vpc", attached("aws_subnet", "vpc_id"))},
	{"it has %d interface endpoints", 50, 0, each("aws_vpc", interfaceEndpoints)},
	{"it has %d routes", 50, 1000, each("aws_route_table", attached("aws_route", "route_table_id"))},
	{"it is one of %d Elastic IPs in its region", 5, 0, together("aws_eip", regionOf)},
	{"it is one of %d VPCs in its region", 5, 0, together("aws_vpc", regionOf)},

	{"it has %d bytes of user data", 0, 16384, each("aws_launch_template", func(b *block) int { return len(knownText(b.Get("user_data").FromBase64())) })},
	{"its template has %d bytes", 0, 51200, each("aws_cloudformation_stack", func(b *block) int { return len(knownText(b.Get("template_body"))) })},
	{"it has %d tags", 0, 50, tagsOfResources},
}

func checkLimits(p *platform, report reporter) {
	for _, b := range bounds {
		b.meter(p, func(at *block, amount int) {
			if b.limit > 0 && amount > b.limit {
				report(at, b.says+", and AWS allows %d", amount, b.limit)
			}
		})
	}
	for _, policy := range p.Of("aws_iam_role_policy", "aws_iam_policy") {
		if strings.ContainsFunc(knownText(policy.Get("policy")), func(r rune) bool { return r > unicode.MaxLatin1 }) {
			report(policy, "it has a character beyond U+00FF, which IAM does not take; write ? or * in its place")
		}
	}
}

func checkQuotas(p *platform, report reporter) {
	for _, b := range topology.Where(bounds, func(b bound) bool { return b.quota > 0 }) {
		b.meter(p, func(at *block, amount int) {
			if amount > b.quota && (b.limit == 0 || amount <= b.limit) {
				report(at, b.says+", and an account may be limited to %d", amount, b.quota)
			}
		})
	}
}

// each measures the resources of a type one by one.
func each(kind string, measure func(*block) int) meter {
	return func(p *platform, record func(*block, int)) {
		for _, b := range p.Of(kind) {
			record(b, measure(b))
		}
	}
}

// together counts the resources of a type that share a scope, and blames the first.
func together(kind string, scope func(*block) string) meter {
	return func(p *platform, record func(*block, int)) {
		counts := map[string]int{}
		for _, b := range p.Of(kind) {
			counts[scope(b)]++
		}
		for _, b := range p.Of(kind) {
			record(b, counts[scope(b)])
			delete(counts, scope(b))
		}
	}
}

func regionOf(b *block) string { return b.Region().Text() }

func attached(kind, argument string) func(*block) int {
	return func(b *block) int {
		found, _ := b.Attached(kind, argument)
		return len(found)
	}
}

func items(name string, path ...string) func(*block) int {
	return func(b *block) int { return len(b.Get(name, path...).Items()) }
}

func mostNodes(group *block) int {
	nodes, _ := group.Get("scaling_config", "max_size").Int()
	return nodes
}

func longestLabelKey(group *block) (longest int) {
	labels := group.Get("labels")
	for _, key := range labels.Keys() {
		longest = max(longest, len(knownText(labels.WithText(key))))
	}
	return longest
}

func interfaceEndpoints(vpc *block) int {
	endpoints, _ := vpc.Attached("aws_vpc_endpoint", "vpc_id")
	return len(topology.Where(endpoints, func(b *block) bool { return b.Get("vpc_endpoint_type").Is("Interface", "GatewayLoadBalancer") }))
}

func securityRules(direction topology.Direction) meter {
	return func(p *platform, record func(*block, int)) {
		for _, group := range p.Of("aws_security_group") {
			rules, _ := p.Rules(group, direction)
			count := 0
			for _, rule := range rules {
				count += rule.Peers()
			}
			record(group, count)
		}
	}
}

func groupsOfFleets(p *platform, record func(*block, int)) {
	for _, f := range p.Fleets {
		record(f.Block, len(f.Place.Groups))
	}
}

func tagsOfResources(p *platform, record func(*block, int)) {
	for _, stack := range p.Stacks {
		for _, b := range topology.Where(stack.Resources(), func(b *block) bool { return strings.HasPrefix(b.Type, "aws_") }) {
			record(b, tagCount(b))
		}
	}
}

func tagCount(b *block) int {
	if b.Type == "aws_autoscaling_group" {
		return len(b.Get("tag").Items())
	}
	keys := b.Get("tags").Keys()
	if len(keys) > 0 { // or the type may take none
		keys = slices.Concat(keys, b.Provider().Get("default_tags", "tags").Keys())
	}
	slices.Sort(keys)
	return len(slices.Compact(keys))
}

func managedPolicies(role *block) int {
	grants, _ := topology.Grants(role)
	arns := map[string]bool{}
	for _, grant := range topology.Where(grants, func(g topology.Grant) bool { return !g.Arn.Absent() }) {
		arns[grant.Arn.Text()] = true
	}
	return len(arns)
}

func inlinePolicySize(role *block) (size int) {
	grants, _ := topology.Grants(role)
	for _, grant := range topology.Where(grants, func(g topology.Grant) bool { return g.Arn.Absent() }) {
		size += policySize(grant.Document)
	}
	return size
}

// policySize counts as IAM does, without white space.
func policySize(policy value) int {
	return len([]rune(strings.Join(strings.Fields(knownText(policy)), "")))
}

// unknownPart is how a text marks what only an apply can know.
var unknownPart = regexp.MustCompile(`\p{Co}\d+\p{Co}`)

func knownText(v value) string { return unknownPart.ReplaceAllString(v.Text(), "") }
