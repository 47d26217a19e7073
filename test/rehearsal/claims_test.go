//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const withClaim = smallCluster + `addons: {ebsCsi: {}}
namespaces:
  data: {labels: {team: a, tier: gold}}
  spare: {}
charts:
  db: {chart: ./db, namespace: data, values: {password: first-secret}}
  web: {chart: ./db, namespace: spare, values: {stateless: true}}
`

// One platform serves every step, and each leaves it as the next one needs it.
func TestAReleasedPlatformIsUpgradedAndItsClaimIsGuarded(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", withClaim)
	p.deployAsReleased()
	volume := p.volume("data")
	if volume.Spec.PersistentVolumeReclaimPolicy != core.PersistentVolumeReclaimDelete {
		t.Fatal("the released commit's volume already outlives its claim")
	}
	keepsClaim := func() {
		t.Helper()
		if now := p.volume("data"); now.UID != volume.UID || now.Spec.PersistentVolumeReclaimPolicy != core.PersistentVolumeReclaimRetain {
			t.Fatalf("the claim has the volume %s, with the policy %s", now.Name, now.Spec.PersistentVolumeReclaimPolicy)
		}
	}

	t.Log("the guard needs no deploy of its own first")
	p.refuses(t, p.try("  db:", "  pg:").everyDeploy(), "charts.db", "PersistentVolumeClaim data/db-files", "renamedFrom: db")
	p.refuses(t, p.try().everyDestroy(), "nothing was destroyed", "protect: false")

	t.Log("the upgrade")
	p.kubectl("label", "namespace", "data", "istio-injection=enabled")
	upgrade := succeeds(t, p.plan()) + succeeds(t, p.drydock("deploy"))
	keepsClaim()
	contains(t, p.kubectl("get", "namespace", "data", "--show-labels"), "istio-injection=enabled", "team=a")
	contains(t, succeeds(t, p.plan()), "network: no changes", "cluster: no changes", "nodes: no changes", "addons: no changes")

	t.Log("edits that would delete the claim")
	p.try("namespace: data", "namespace: spare")
	p.refuses(t, []*exec.Cmd{p.plan(), p.drydock("deploy"), p.cdktf("deploy", "addons")}, "charts.db", "data/db-files", "giveUp: [charts.db]")
	p.refuses(t, []*exec.Cmd{p.try("addons: {ebsCsi: {}}\n", "").drydock("deploy")}, "addons.ebsCsi", "data/db-files")
	p.refuses(t, []*exec.Cmd{p.try().drydock("destroy", "addons"), p.cdktf("destroy", "addons")}, "nothing was destroyed", "data/db-files")
	succeeds(t, p.run(binary, "synth"))
	p.refuses(t, []*exec.Cmd{p.cdktf("destroy", "*", "--skip-synth")}, "set-protect-false-to-destroy")

	t.Log("a new name keeps the release, and no value is shown")
	contains(t, succeeds(t, p.edit("  db: {", "  pg: {renamedFrom: db, ").plan()), "addons: no changes")
	changed := succeeds(t, p.edit("first-secret", "second-secret").plan("--json")) + succeeds(t, p.cdktf("deploy", "addons"))
	contains(t, changed, `"place": "charts.pg"`, `"name": "values"`, "may restart its pods", "Apply complete!")
	if strings.Contains(upgrade+changed, "-secret") {
		t.Errorf("a value was printed:\n%s", upgrade+changed)
	}
	p.requirePrivateFiles(t)

	t.Log("a failed upgrade is rolled back, and is still to do")
	contains(t, fails(t, p.try("values: {password", `timeoutSeconds: 4, values: {cpu: "64", password`).drydock("deploy", "addons")), "has been rolled back")
	contains(t, p.kubectl("get", "deployment", "db", "-n", "data", "-o", "jsonpath={..requests.cpu}"), "5m")
	contains(t, succeeds(t, p.plan()), "change   charts.pg")

	t.Log("an upgrade that drops the claim leaves it")
	succeeds(t, p.edit("values: {password", "values: {stateless: true, password").drydock("deploy", "addons"))
	keepsClaim()

	t.Log("a label of the released commit's cannot be dropped silently")
	p.refuses(t, []*exec.Cmd{p.edit(", tier: gold", "").drydock("deploy")}, "kubectl label namespace data tier-")
	p.kubectl("label", "namespace", "data", "tier-")

	t.Log("a namespace with content is handed over and taken over, and an empty one goes with its chart")
	p.kubectl("create", "configmap", "theirs", "-n", "spare")
	const web = "  web: {chart: ./db, namespace: spare, values: {stateless: true}}\n"
	p.refuses(t, []*exec.Cmd{p.try(web, "", "  spare: {}\n", "").drydock("deploy")}, "namespaces.spare", "ConfigMap spare/theirs", "existing: true")
	succeeds(t, p.try("spare: {}", "spare: {existing: true}", "data: {", "data: {existing: true, ").cdktf("deploy", "addons"))
	keepsClaim()
	contains(t, succeeds(t, p.try().drydock("deploy", "addons")), "2 imported")
	p.kubectl("delete", "configmap", "theirs", "-n", "spare")
	succeeds(t, p.edit(web, "", "  spare: {}\n", "").drydock("deploy", "addons"))
	contains(t, fails(t, p.run(p.Tools.Path("kubectl"), "--kubeconfig", ".kube/team.us-west-2.yaml", "get", "namespace", "spare")), "not found")
	keepsClaim()

	t.Log("one entry is given up, and its volume outlives it")
	succeeds(t, p.edit("stateless: true, ", "").drydock("deploy", "addons"))
	p.edit(p.from("charts:"), "giveUp: [charts.db]\n")
	var report struct {
		Safe     bool
		Findings []struct{ Place, Loses string }
	}
	text, _ := p.plan("--json").Output() // the report says whether it failed
	if must(t, json.Unmarshal(text, &report)); report.Safe || len(report.Findings) != 1 || report.Findings[0].Loses != "claims of data/db" {
		t.Errorf("the plan is %s", text)
	}
	succeeds(t, p.drydock("deploy", "addons"))
	if _, err := p.Kubernetes.CoreV1().PersistentVolumes().Get(t.Context(), volume.Name, metav1.GetOptions{}); err != nil {
		t.Errorf("the volume went with its claim: %v", err)
	}
	p.refuses(t, []*exec.Cmd{p.drydock("destroy")}, "would delete the cluster")
	contains(t, succeeds(t, p.drydock("destroy", "addons")), "Destroy complete!")
}

func (p *project) requirePrivateFiles(t *testing.T) {
	for _, pattern := range []string{".state/*/*/*", "cdktf.out*/stacks/*/cdk.tf.json"} {
		files := answered(filepath.Glob(filepath.Join(p.dir, pattern)))
		for _, file := range files {
			if info := answered(os.Stat(file)); info.Mode()&0o077 != 0 {
				t.Errorf("%s has the mode %v", file, info.Mode())
			}
		}
		if len(files) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
	}
}

func TestAChartMovesBetweenStacksAndHyperPodKeepsItsNodes(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tofu", smallCluster+`addons: {ebsCsi: {}}
lustre: {claims: [default/shared], repositories: {data: {}}, driver: {repository: "`+serveEmptyChart(t, "aws-fsx-csi-driver", "1.17.0")+`"}}
hyperpod: {chart: {path: ./dependencies}, instanceGroups: {workers: {instanceType: ml.g5.8xlarge, count: 2}}}
namespaces: {own: {annotations: {owner: team}, labels: {team: a}}}
charts: {db: {chart: ./db}}
`)
	must(t, os.Mkdir(filepath.Join(p.dir, "dependencies"), 0o700))
	p.write("dependencies/Chart.yaml", "apiVersion: v2\nname: dependencies\nversion: 0.1.0\n")
	succeeds(t, p.drydock("deploy"))
	volume := p.volume("default")

	for _, edit := range [][]string{{"chart: ./db", "chart: ./db, after: [lustre]"}, {", after: [lustre]", ""}} {
		contains(t, succeeds(t, p.edit(edit...).drydock("deploy")), "let go   charts.db")
		if now := p.volume("default"); now.UID != volume.UID {
			t.Fatalf("after %v the claim has another volume", edit)
		}
	}
	if plan := succeeds(t, p.plan()); strings.Count(plan, "no changes") != 7 {
		t.Errorf("the moves left something to do:\n%s", plan)
	}

	p.refuses(t, p.try("workers:", "gpu:").everyDeploy(), "hyperpod.instanceGroups.workers", "2 nodes", "renamedFrom: workers")
	p.refuses(t, []*exec.Cmd{p.try("data: {}", "data: {prefix: other}").drydock("deploy")}, "lustre.repositories.data", "new `path`")
	p.refuses(t, []*exec.Cmd{p.try("lustre: {", "lustre: {zone: us-west-2b, ").drydock("deploy")}, "nothing was deployed", "LOSES the file system")
	contains(t, succeeds(t, p.try("count: 2", "count: 1").plan()), "stops 1 of its machines")

	t.Log("each stack that has lost its state is found on AWS")
	for stack, trace := range map[string]string{"lustre": "security group", "nodes": "launch template", "hyperpod": "hyperpod-team", "addons": "coredns"} {
		file := filepath.Join(p.dir, ".state/team/us-west-2", stack+".tfstate")
		must(t, os.Rename(file, file+".away"))
		p.refuses(t, []*exec.Cmd{p.try().drydock("deploy")}, "state of stack "+stack, trace)
		must(t, os.Rename(file+".away", file))
	}
}
