package topology

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/outdir"
)

// read returns a platform of one stack, and a way to find its blocks.
func read(t *testing.T, resources string) (*Platform, func(address string) *Block) {
	t.Helper()
	p, err := Read(outdir.Write(t, map[string]outdir.Stack{"main": {JSON: `{"resource": {` + resources + `}}`}}))
	if err != nil {
		t.Fatal(err)
	}
	return p, p.Stacks[0].Block
}

func TestSecurityGroupRules(t *testing.T) {
	const (
		nfs     = `"from_port": 2049, "to_port": 2049, `
		ofGroup = `"security_group_id": "${aws_security_group.server.id}", `
		client  = `"${aws_security_group.client.id}"`
	)
	modern := func(rule string) string { return `, "aws_vpc_security_group_ingress_rule": {"r": {` + rule + `}}` }
	classic := func(rule string) string { return `, "aws_security_group_rule": {"r": {` + ofGroup + nfs + rule + `}}` }
	fromRange := func(cidr string) string {
		return modern(ofGroup + nfs + `"ip_protocol": "tcp", "cidr_ipv4": "` + cidr + `"`)
	}
	for name, c := range map[string]struct {
		inline, separate string
		want             Verdict
	}{
		"no rule":            {want: No},
		"inline":             {inline: `{` + nfs + `"protocol": "tcp", "security_groups": [` + client + `]}`, want: Yes},
		"only from itself":   {inline: `{"protocol": "-1", "self": true}`, want: No},
		"classic":            {separate: classic(`"type": "ingress", "protocol": "6", "source_security_group_id": ` + client), want: Yes},
		"the other way":      {separate: classic(`"type": "egress", "protocol": "6", "source_security_group_id": ` + client), want: No},
		"another protocol":   {separate: classic(`"type": "ingress", "protocol": "udp", "source_security_group_id": ` + client), want: No},
		"another port":       {separate: strings.ReplaceAll(fromRange("0.0.0.0/0"), "2049", "443"), want: No},
		"a wider range":      {separate: fromRange("10.0.0.0/16"), want: Yes},
		"half of the subnet": {separate: fromRange("10.0.1.0/25"), want: Maybe},
		"another range":      {separate: fromRange("10.1.0.0/16"), want: No},
		"an unknown range":   {separate: fromRange("${var.cidr}"), want: Maybe},
		"an unknown group's": {separate: modern(`"security_group_id": "${var.group}"`), want: Maybe},
	} {
		p, at := read(t, `"aws_subnet": {"a": {"cidr_block": "10.0.1.0/24"}},
			"aws_security_group": {"client": {}, "server": {"ingress": [`+c.inline+`]}}`+c.separate)
		from := Place{Subnets: []*Block{at("aws_subnet.a")}, Groups: []*Block{at("aws_security_group.client")}}
		to := Place{Groups: []*Block{at("aws_security_group.server")}}
		if got, _ := p.Permits(to, Ingress, TCP(2049), Peer(from)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
		if why := p.Blocked(from, to, TCP(2049)); !strings.Contains(why, "no egress rule of main/aws_security_group.client") {
			t.Errorf("%s: a client with no egress is blocked by %q", name, why)
		}
	}
}

func TestWaysToAService(t *testing.T) {
	const (
		byNAT      = `{"cidr_block": "0.0.0.0/0", "nat_gateway_id": "${aws_nat_gateway.n.id}"}`
		byInternet = `{"cidr_block": "0.0.0.0/0", "gateway_id": "${aws_internet_gateway.i.id}"}`
		endpoint   = `"e": {"vpc_id": "${aws_vpc.v.id}", "vpc_endpoint_type": "Interface", "service_name": "com.amazonaws.us-west-2.ecr.api", `
	)
	for name, c := range map[string]struct {
		private, public, endpoint, egress string
		want                              Verdict
		why                               string
	}{
		"NAT":                {private: byNAT, public: byInternet, want: Yes},
		"NAT with no way on": {private: byNAT, why: "aws_nat_gateway.n has no route to an internet gateway"},
		"no public address":  {private: byInternet, why: "without a public address"},
		"no route":           {why: "has no default route, and there is no VPC endpoint"},
		"no egress":          {private: byNAT, public: byInternet, egress: "10.0.0.0/16", why: "lets HTTPS out"},
		"a transit gateway":  {private: `{"cidr_block": "0.0.0.0/0", "transit_gateway_id": "tgw-1"}`, want: Maybe},
		"an endpoint":        {endpoint: endpoint + `"private_dns_enabled": true}`, want: Yes},
		"no private DNS":     {endpoint: endpoint + `"private_dns_enabled": false}`, why: "has no private DNS"},
		"a closed endpoint": {
			private: byNAT, public: byInternet, why: "no ingress rule",
			endpoint: endpoint + `"private_dns_enabled": true, "security_group_ids": ["${aws_security_group.g.id}"]}`,
		},
	} {
		p, at := read(t, `"aws_vpc": {"v": {}}, "aws_internet_gateway": {"i": {}},
			"aws_subnet": {"private": {"vpc_id": "${aws_vpc.v.id}"}, "public": {"vpc_id": "${aws_vpc.v.id}"}},
			"aws_nat_gateway": {"n": {"subnet_id": "${aws_subnet.public.id}"}},
			"aws_route_table": {"private": {"route": [`+c.private+`]}, "public": {"route": [`+c.public+`]}},
			"aws_route_table_association": {
				"private": {"subnet_id": "${aws_subnet.private.id}", "route_table_id": "${aws_route_table.private.id}"},
				"public": {"subnet_id": "${aws_subnet.public.id}", "route_table_id": "${aws_route_table.public.id}"}},
			"aws_security_group": {"g": {"egress": [{"protocol": "-1", "cidr_blocks": ["`+cmp.Or(c.egress, "0.0.0.0/0")+`"]}]}},
			"aws_vpc_endpoint": {`+c.endpoint+`}`)
		way := p.WayTo(Place{Groups: []*Block{at("aws_security_group.g")}}, at("aws_subnet.private"), "ecr.api")
		if way.Verdict != c.want || !strings.Contains(way.Why, c.why) {
			t.Errorf("%s: got %d and %q, want %d and %q", name, way.Verdict, way.Why, c.want, c.why)
		}
	}
}

func TestARolesRights(t *testing.T) {
	managed := func(arn string) string {
		return `"aws_iam_role_policy_attachment": {"a": {"role": "r", "policy_arn": "` + arn + `"}}`
	}
	inline := func(statement string) string {
		return `"aws_iam_role_policy": {"p": {"role": "r", "policy": ` + strconv.Quote(`{"Statement": [{`+statement+`}]}`) + `}}`
	}
	for policy, want := range map[string]Verdict{
		managed("arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"): Yes,
		managed("arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"):      No,
		managed("arn:aws:iam::aws:policy/AdministratorAccess"):       Maybe,
		managed("arn:aws:iam::123456789012:policy/theirs"):           Maybe,
		inline(`"Effect": "Allow", "Action": ["EKS:Describe*"]`):     Yes,
		inline(`"Effect": "Allow", "Action": "s3:*"`):                No,
		inline(`"Effect": "Deny", "Action": "*"`):                    No,
		inline(`"Effect": "Allow", "NotAction": "s3:*"`):             Maybe,
		inline(`"Effect": "Allow", "Action": "${var.action}"`):       Maybe,
	} {
		_, at := read(t, `"aws_iam_role": {"r": {"name": "r"}}, `+policy)
		if got, _ := May(at("aws_iam_role.r"), Right{"eks:DescribeCluster", []string{"AmazonEKSWorkerNodePolicy"}}); got != want {
			t.Errorf("%s: got %d, want %d", policy, got, want)
		}
	}
}

func TestAClusterHasOnlyWhatNamesIt(t *testing.T) {
	p, at := read(t, `"aws_eks_cluster": {"a": {"name": "a"}, "b": {"name": "b"}},
		"aws_eks_node_group": {"g": {"cluster_name": "${aws_eks_cluster.a.name}"}},
		"aws_eks_addon": {"cni": {"cluster_name": "a", "addon_name": "vpc-cni"}},
		"aws_eks_fargate_profile": {"f": {"cluster_name": "b"}}`)
	a, b := p.Clusters[0], p.Clusters[1]
	if len(a.Fleets) != 1 || len(b.Fleets) != 0 {
		t.Errorf("they have %d and %d fleets", len(a.Fleets), len(b.Fleets))
	}
	if addon, verdict := a.Addon("vpc-cni"); addon != at("aws_eks_addon.cni") || verdict != Yes {
		t.Errorf("a has the CNI %v: %d", addon, verdict)
	}
	if _, verdict := b.Addon("vpc-cni"); verdict != No {
		t.Errorf("b has a CNI: %d", verdict)
	}
	if !p.KnowsItsNodes(a) || p.KnowsItsNodes(b) {
		t.Error("only b, which has Fargate, has nodes that are not known")
	}
}
