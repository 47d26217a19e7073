package mistakes

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
)

// repeated joins count texts with commas. Each is the format with its number.
func repeated(count int, format string) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(texts, ", ")
}

// addMany adds count resources, whose place and body have their number for each #.
func (o *Output) addMany(count int, place, body string) {
	for i := range count {
		o.Add(strings.ReplaceAll(place, "#", strconv.Itoa(i)), strings.ReplaceAll(body, "#", strconv.Itoa(i)))
	}
}

func inlinePolicies(count int, resource string) func(*Output) {
	policy := `{"Statement": [{"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "arn:aws:s3:::` + resource + `"}]}`
	return func(o *Output) {
		o.addMany(count, "nodes/aws_iam_role_policy.more#", `{"role": "${`+o.Address("nodes/aws_iam_role.*")+`.name}", "policy": `+strconv.Quote(policy)+`}`)
	}
}

func attachments(count int) func(*Output) {
	return func(o *Output) {
		o.addMany(count, "nodes/aws_iam_role_policy_attachment.more#",
			`{"role": "${`+o.Address("nodes/aws_iam_role.*")+`.name}", "policy_arn": "arn:aws:iam::123456789012:policy/p#"}`)
	}
}

const overLimit, overQuota = "limit-exceeded", "quota-exceeded"

var ofLimits = []Mistake{
	{
		Title: "Inline policies are too long together", Platform: "managed", Rule: overLimit, Says: "allows 10240",
		Break: inlinePolicies(2, strings.Repeat("x", 6000)),
	},
	{Title: "A policy has a character beyond Latin-1", Platform: "managed", Rule: overLimit, Says: "U+00FF", Break: inlinePolicies(1, "データ")},
	{Title: "A role has 30 policies", Platform: "managed", Rule: overLimit, Says: "30 managed policies", Break: attachments(26)},
	{Title: "A role has 11 policies", Platform: "managed", Rule: overQuota, Says: "11 managed policies", Break: attachments(7)},
	{
		Title: "A cluster has 31 managed groups", Platform: "managed", Rule: overQuota, Says: "31 managed node groups",
		Break: func(o *Output) {
			o.addMany(30, "nodes/aws_eks_node_group.more#", `{"cluster_name": "demo", "node_role_arn": "arn:aws:iam::123456789012:role/more", "subnet_ids": ["subnet-1"],
				"scaling_config": {"min_size": 0, "desired_size": 0, "max_size": 1}, "launch_template": {"id": "${`+o.Address("nodes/aws_launch_template.*")+`.id}", "version": "1"}}`)
		},
	},
	{
		Title: "A managed group may grow to 451 nodes", Platform: "managed", Rule: overQuota, Says: "451 nodes", Also: []string{"subnet-too-small"},
		Break: func(o *Output) { o.Set("nodes/aws_eks_node_group.*", "scaling_config.max_size", "451") },
	},
	{
		Title: "A managed group's label has a long key", Platform: "managed", Rule: overLimit, Says: "64 characters in a label's key",
		Break: func(o *Output) {
			o.Set("nodes/aws_eks_node_group.*", "labels", `{"a.example/`+strings.Repeat("x", 54)+`": "b"}`)
		},
	},
	{
		Title: "A security group has 72 rules", Platform: "managed", Rule: overQuota, Says: "72 ingress rules",
		Break: func(o *Output) {
			o.Add("network/aws_security_group.wide", `{"ingress": [{"protocol": "tcp", "from_port": 443, "to_port": 443, "cidr_blocks": [`+repeated(72, `"10.1.%d.0/24"`)+`],
				"description": "", "ipv6_cidr_blocks": [], "prefix_list_ids": [], "security_groups": [], "self": false}]}`)
		},
	},
	{
		Title: "A resource has 51 tags with its provider's", Platform: "managed", Rule: overLimit, Says: "51 tags",
		Break: func(o *Output) {
			o.Set("network/provider.aws", "0.default_tags", `[{"tags": {`+repeated(30, `"a%d": "x"`)+`}}]`)
			o.Set("network/aws_vpc.*", "tags", `{`+repeated(21, `"b%d": "x"`)+`}`)
		},
	},
	{
		Title: "User data is over 16 KiB", Platform: "managed", Rule: overLimit, Says: "16385 bytes of user data",
		Break: func(o *Output) {
			o.Add("nodes/aws_launch_template.big", `{"user_data": "`+base64.StdEncoding.EncodeToString([]byte(strings.Repeat("x", 16385)))+`"}`)
		},
	},
	{
		Title: "A CloudFormation template is too long", Platform: "managed", Rule: overLimit, Says: "allows 51200",
		Break: func(o *Output) {
			o.Add("network/aws_cloudformation_stack.big", `{"name": "big", "template_body": "Description: `+strings.Repeat("x", 51200)+`"}`)
		},
	},
	{
		Title: "A region gets six Elastic IPs", Platform: "managed", Rule: overQuota, Says: "6 Elastic IPs",
		Break: func(o *Output) { o.addMany(5, "network/aws_eip.more#", `{"domain": "vpc"}`) },
	},
	{
		Title: "A cluster has nodes and no coredns", Platform: "managed", Rule: "cluster-without-dns", Says: "no coredns",
		Break: func(o *Output) { o.Remove("addons/aws_eks_addon.coredns*") },
	},
}
