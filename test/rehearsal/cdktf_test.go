//go:build rehearsal

package rehearsal_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPlainCDKTFDeploysStackByStackAndIsGuarded(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", smallCluster+"addons: {ebsCsi: {}}\ncharts: {db: {chart: ./db}}\n")
	for _, stack := range []string{"network", "cluster", "nodes", "addons"} {
		contains(t, succeeds(t, p.cdktf("deploy", stack)), "Apply complete!")
	}
	p.requirePrivateFiles(t)
	if plan := succeeds(t, p.plan()); strings.Count(plan, "no changes") != 4 {
		t.Errorf("drydock does not take the stacks as they are:\n%s", plan)
	}
	p.refuses(t, []*exec.Cmd{p.try("db: {", "pg: {").cdktf("deploy", "addons"), p.try().cdktf("destroy", "addons")}, "charts.db", "default/db-files")
	p.refuses(t, []*exec.Cmd{p.cdktf("destroy", "*")}, "nothing was destroyed", "would delete the cluster")
}
