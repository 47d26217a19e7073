//go:build rehearsal

package rehearsal_test

import (
	"os/exec"
	"strings"
	"testing"
)

const definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.db.example}
spec:
  group: db.example
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

func TestPlainCDKTFDeploysStackByStackAndIsGuarded(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", smallCluster+"addons: {ebsCsi: {}}\ncharts: {db: {chart: ./db}}\n")
	p.write("db/templates/definition.yaml", definition)
	for _, stack := range []string{"network", "cluster", "nodes", "addons"} {
		contains(t, succeeds(t, p.cdktf("deploy", stack)), "Apply complete!")
	}
	p.requirePrivateFiles(t)
	if plan := succeeds(t, p.plan()); strings.Count(plan, "no changes") != 4 {
		t.Errorf("drydock does not take the stacks as they are:\n%s", plan)
	}
	p.write("backup.yaml", "{apiVersion: db.example/v1, kind: Backup, metadata: {name: nightly}}")
	p.kubectl("apply", "--filename", "backup.yaml")
	held := []string{"charts.db", "default/db-files", "Backup default/nightly"}
	p.refuses(t, []*exec.Cmd{p.try("db: {", "pg: {").cdktf("deploy", "addons")}, held...)
	p.refuses(t, []*exec.Cmd{p.try().cdktf("destroy", "addons")}, held...)
	p.refuses(t, []*exec.Cmd{p.cdktf("destroy", "*")}, "nothing was destroyed", "would delete the cluster")
}
