package gateway

import (
	"cmp"
	"context"

	"github.com/beevik/etree"
)

// securityGroupRulePatches gives back the description of a rule that refers to a group or a prefix list, which moto leaves out.
func securityGroupRulePatches(m moto) patches {
	descriptions := map[string]string{} // by rule id
	describe := func(root *etree.Element) {
		for _, rule := range root.FindElements("securityGroupRuleSet/item") {
			if text := descriptions[textAt(rule, "securityGroupRuleId")]; text != "" {
				setText(rule, "description", text)
			}
		}
	}
	// The provider makes and changes one rule in a call.
	authorize := func(ctx context.Context, c *call) (*reply, error) {
		return m.edited(func(root *etree.Element) {
			descriptions[textAt(root, "//securityGroupRuleId")] = cmp.Or(c.form.Get("IpPermissions.1.Groups.1.Description"), c.form.Get("IpPermissions.1.PrefixListIds.1.Description"))
			describe(root)
		})(ctx, c)
	}
	modify := func(ctx context.Context, c *call) (*reply, error) {
		return m.edited(func(*etree.Element) {
			descriptions[c.form.Get("SecurityGroupRule.1.SecurityGroupRuleId")] = c.form.Get("SecurityGroupRule.1.SecurityGroupRule.Description")
		})(ctx, c)
	}
	return patches{
		{"ec2", "AuthorizeSecurityGroupIngress"}: authorize,
		{"ec2", "AuthorizeSecurityGroupEgress"}:  authorize,
		{"ec2", "ModifySecurityGroupRules"}:      modify,
		{"ec2", "DescribeSecurityGroupRules"}:    m.edited(describe),
	}
}
