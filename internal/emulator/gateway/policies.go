package gateway

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// newerPolicies are managed policies that AWS published after moto's list was made, with their paths.
var newerPolicies = []string{"/AmazonEBSCSIDriverPolicyV2", "/AmazonEBSCSIDriverEKSClusterScopedPolicy"}

// newerPolicyPatches lets roles attach those policies.
func newerPolicyPatches(m moto, place awsclient.Place) patches {
	attached := map[string][]string{} // ARNs by role
	change := func(attach bool) patch {
		return func(ctx context.Context, c *call) (*reply, error) {
			role, arn := c.form.Get("RoleName"), c.form.Get("PolicyArn")
			name, managed := strings.CutPrefix(arn, "arn:"+place.Partition()+":iam::aws:policy")
			if !managed || !slices.Contains(newerPolicies, name) {
				return m.forward(ctx, c)
			}
			attached[role] = slices.DeleteFunc(attached[role], func(other string) bool { return other == arn })
			if attach {
				attached[role] = append(attached[role], arn)
			}
			return succeed(c, struct{}{})
		}
	}
	return patches{
		{"iam", "AttachRolePolicy"}: change(true),
		{"iam", "DetachRolePolicy"}: change(false),
		{"iam", "ListAttachedRolePolicies"}: func(ctx context.Context, c *call) (*reply, error) {
			return m.edited(func(root *etree.Element) {
				for _, list := range root.FindElements("//AttachedPolicies") {
					for _, arn := range attached[c.form.Get("RoleName")] {
						member := list.CreateElement("member")
						member.CreateElement("PolicyName").SetText(path.Base(arn))
						member.CreateElement("PolicyArn").SetText(arn)
					}
				}
			})(ctx, c)
		},
	}
}
