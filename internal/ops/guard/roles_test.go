package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

const identity = nodes + "identities: {web: {serviceAccount: web}}\n"

func TestALiveRoleKeepsItsNameAndPath(t *testing.T) {
	const prefix, path = "refused iam.namePrefix: another prefix would replace the live role",
		"refused iam.path: the path /platform/ in place of /"
	try(t, pretend.Deployed(t, identity),
		quiet("a boundary", identity+"iam: {permissionsBoundary: workloads}"),
		quiet("the path that it has", identity+"iam: {path: /}"),
		quiet("another service account", with(identity, "serviceAccount: web", "serviceAccount: site")),
		quiet("a new role with a name", with(identity, "web: {", "api: {roleName: api}, web: {")),
		finds("a prefix", identity+unprotected+"iam: {namePrefix: plat-}", prefix, prefix, prefix),
		finds("a path", identity+"iam: {path: /platform/}", path, path, path),
		finds("the cluster's name", with(identity, `"1.35"`, `"1.35", roleName: eks`),
			"refused cluster: another roleName would replace the live role"),
		finds("a group's name", with(identity, "min: 2", "min: 2, roleName: nodes"), "refused nodeGroups.general: another roleName"),
	)
	named := with(identity, "serviceAccount: web", "roleName: plat-web") + "iam: {namePrefix: plat-, path: /platform/}\n"
	try(t, pretend.Deployed(t, named),
		quiet("nothing", named),
		finds("no prefix", with(named, "namePrefix: plat-, ", ""), prefix, prefix),
		quiet("renamed", with(named, "web: {", "site: {renamedFrom: web, ")),
		finds("passed on", with(named, "web: {", "site: {"),
			"refused identities.site: would create the role plat-web, which identities.web still has"),
		finds("no name", with(named, "roleName: plat-web", ""), "refused identities.web: another roleName"),
	)
}
