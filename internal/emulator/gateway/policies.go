package gateway

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/drydock/drydock/internal/emulator/gateway/rights"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// newerPolicyPatches lets roles attach the managed policies that AWS has published since moto's list was made.
func newerPolicyPatches(m moto, place awsclient.Place) patches {
	attached := map[string][]string{} // ARNs by role
	change := func(attach bool) patch {
		return func(ctx context.Context, c *call) (*reply, error) {
			role, arn := c.form.Get("RoleName"), c.form.Get("PolicyArn")
			if !strings.HasPrefix(arn, "arn:"+place.Partition()+":") || !rights.IsNewer(arn) {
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
		{"iam", "GetPolicy"}: func(ctx context.Context, c *call) (*reply, error) {
			if arn := c.form.Get("PolicyArn"); rights.IsNewer(arn) {
				return nil, errors.New("it can attach " + arn + ", and does not have its whole text")
			}
			return m.forward(ctx, c)
		},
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
