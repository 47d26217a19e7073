package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// checkRoles refuses to rename or move a role, which IAM can do only by making another. Whatever names the
// old one then stops working, and EKS cannot give a control plane or a node group another role either.
func (v *review) checkRoles(context.Context) error {
	for _, r := range v.State.Of("aws_iam_role") {
		b := v.block(r)
		if b == nil || b.Imported {
			continue
		}
		const rebuild = "Undo the change, or destroy the platform and deploy it anew. Only a permissions boundary can be added in place."
		path, name := b.Get("path"), b.Get("name")
		oldPath, newPath := cmp.Or(r.Text("path"), "/"), cmp.Or(path.Text(), "/")
		finding := Finding{Stack: v.Name, Place: v.placeOf(r.Address()), Address: r.Address(), Remedy: rebuild}
		var change string
		switch {
		case (path.Absent() || path.Known()) && newPath != oldPath:
			finding.Place, change = "iam.path", fmt.Sprintf("the path %s in place of %s", newPath, oldPath)
		case name.Known() && name.Text() != r.Text("name"), name.Absent() && r.Text("name_prefix") == "" && !b.Get("name_prefix").Absent():
			change = "another roleName"
			if !v.runsControlPlane(r) {
				finding.Remedy = "Undo the change. Or remove the entry that has the role and deploy, then add it with the name that you want."
			}
		// A prefix also changes with a service account's name, and then the new role is what was asked for.
		case name.Absent() && v.changes(r, "name_prefix") && (v.settings.NamePrefix != v.verdict().NamePrefix || v.runsControlPlane(r)):
			finding.Place, change = "iam.namePrefix", "another prefix"
		default:
			continue
		}
		finding.Problem = fmt.Sprintf("%s would replace the live role %s, and with it %s", change, cmp.Or(r.Text("name"), r.Address()),
			v.standingOnRole(r))
		v.findings = append(v.findings, finding)
		if finding.Place != v.placeOf(r.Address()) {
			break // the others follow from the same edit
		}
	}
	return nil
}

// checkRoleNames refuses to pass an exact name from one entry to another, whose role would be created while the first exists.
func (v *review) checkRoleNames(context.Context) error {
	for _, b := range v.wanted("aws_iam_role") {
		for _, s := range v.platform.Stacks {
			for _, r := range s.State.Of(b.Type) {
				if name := b.Get("name"); !b.Imported && name.Known() && strings.EqualFold(name.Text(), r.Text("name")) && s.block(r) != b {
					v.refuse(b.Address(), fmt.Sprintf("would create the role %s, which %s still has", name.Text(), place.Of(s.Name, r.Address())),
						"Give a renamed entry `renamedFrom`. Otherwise choose another roleName, or remove the old entry and deploy that first.")
				}
			}
		}
	}
	return nil
}

func (v *review) runsControlPlane(role tfstate.Resource) bool {
	return slices.ContainsFunc(v.State.Of("aws_eks_cluster"), func(cluster tfstate.Resource) bool {
		return cluster.Text("role_arn") == role.Text("arn")
	})
}

func (v *review) standingOnRole(role tfstate.Resource) string {
	if v.runsControlPlane(role) {
		return "the cluster and all that is in it"
	}
	return "whatever runs under that role or trusts it"
}
