//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	ps "github.com/shirou/gopsutil/v4/process"
)

const (
	teamsRoles    = "arn:aws:iam::123456789012:role/team-us-west-2-github-"
	teamsPlatform = `name: team
region: us-west-2
account: "123456789012"
protect: false
state: {s3: {bucket: team-state}}
network: {zones: [us-west-2a, us-west-2b]}
cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24]
  access:
    founder: {principal: "arn:aws:iam::123456789012:user/rehearsal", policy: clusterAdmin}
    github-plan: {principal: "` + teamsRoles + `plan", policies: {AmazonEKSAdminViewPolicy: {}}}
    github-deploy: {principal: "` + teamsRoles + `deploy", policy: clusterAdmin}
addons: {ebsCsi: {}}
namespaces: {payroll: {}}
identities: {uploader: {namespace: payroll, policies: [AmazonS3ReadOnlyAccess]}}
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1, max: 2}
`
)

// exits runs drydock, and returns all that it prints.
func (p *project) exits(status int, args ...string) string {
	p.t.Helper()
	cmd := p.run(binary, args...)
	out, _ := cmd.CombinedOutput()
	if p.t.Logf("$ drydock %s\n%s", strings.Join(args, " "), out); cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("the exit status is %d, not %d", cmd.ProcessState.ExitCode(), status)
	}
	return string(out)
}

// allowOnly has the account enforce the policy that `drydock policy` prints.
func (p *project) allowOnly(flags ...string) {
	var report struct{ Documents []json.RawMessage }
	must(p.t, json.Unmarshal(answered(p.run(binary, append([]string{"policy", "--json"}, flags...)...).Output()), &report))
	var documents []string
	for _, document := range report.Documents {
		documents = append(documents, string(document))
	}
	must(p.t, p.Gateway.Restrict(documents...))
}

var printedCommand = regexp.MustCompile(`(?m)^ +((drydock|aws) .*)$`)

// follow pastes the commands in a message into a shell. There is no terminal, so a deploy is approved by its flag.
func follow(t *testing.T, message string, shell func(args ...string) *exec.Cmd) (output string) {
	t.Helper()
	for _, match := range printedCommand.FindAllStringSubmatch(message, -1) {
		line := strings.Replace(match[1], "drydock deploy", "drydock deploy --auto-approve", 1)
		output += succeeds(t, shell("-c", `PATH="$0:$PATH"; `+line, filepath.Dir(binary)))
	}
	if output == "" {
		t.Fatalf("there is no command to follow in:\n%s", message)
	}
	return output
}

// It is the story that docs/team.md tells.
func TestATeamGoesFromAnEmptyAccountToPullRequests(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", teamsPlatform)
	contains(t, p.exits(1, "plan"), "`drydock bootstrap` makes it")
	contains(t, p.exits(0, "bootstrap", "--github", "acme/platform"), "keeps old versions", "blocks all public access", teamsRoles+"plan")
	contains(t, p.exits(0, "bootstrap", "--github", "acme/platform"), "nothing had to change")
	p.baseline = slices.Concat(p.baseline, p.added())

	p.allowOnly()
	contains(t, p.exits(4, "status"), "network: not deployed")
	p.exits(0, "deploy", "--auto-approve")
	contains(t, p.exits(0, "verify"), "passed   nodes are ready", "passed   DNS answers", "passed   a claim binds", "passed   an identity gets its role: uploader")
	contains(t, p.exits(0, "status"), "addons: deployed, up to date")

	colleague := p.clone("colleague")
	contains(t, colleague.exits(0, "kubeconfig"), "export KUBECONFIG=")
	contains(t, colleague.kubectl("get", "nodes"), "Ready")
	contains(t, colleague.kubectl("get", "pods,pvc,pv,storageclass", "-A", "-l", "drydock/verify"), "No resources found")
	contains(t, colleague.kubectl("get", "pv"), "No resources found")
	contains(t, colleague.exits(0, "output", "cluster", "endpoint"), "https://")

	changeGoesThroughASavedPlan(p, colleague)
	driftIsReported(p)
	killedDeployIsFinished(p)

	p.exits(0, "destroy", "--auto-approve")
	same(t, "left by the destroy, as what was made twice would be", nil, p.added())
}

func changeGoesThroughASavedPlan(p, reviewer *project) {
	t, file := p.t, filepath.Join(p.Dir, "plan.json")
	reviewer.edit("max: 2", "max: 3").allowOnly("--plan")
	p.ActAs(teamsRoles + "plan")
	contains(t, reviewer.exits(0, "plan", "--markdown", "--out", file), "| `nodes` | 1 to change |", "max_size: 2 -> 3", "+$0.00 at least and +$77.58 at most")
	contains(t, reviewer.exits(1, "deploy", "--plan", file), "not authorized")

	p.ActAs(teamsRoles + "deploy")
	p.allowOnly()
	contains(t, p.try("max: 2", "max: 4").exits(1, "deploy", "--plan", file), "the plan is stale")
	contains(t, p.edit("max: 2", "max: 3").exits(0, "deploy", "--plan", file), "0 added, 1 changed")
	contains(t, p.exits(1, "deploy", "--plan", file), "has been deployed since")
}

func driftIsReported(p *project) {
	t, cluster := p.t, new("team")
	group := answered(p.AWS.EKS.ListNodegroups(t.Context(), &eks.ListNodegroupsInput{ClusterName: cluster})).Nodegroups[0]
	answered(p.AWS.EKS.UpdateNodegroupConfig(t.Context(), &eks.UpdateNodegroupConfigInput{
		ClusterName: cluster, NodegroupName: &group, ScalingConfig: &ekstypes.NodegroupScalingConfig{MinSize: new(int32(1)), DesiredSize: new(int32(1)), MaxSize: new(int32(9))},
	}))
	answered(p.AWS.EKS.DeleteAddon(t.Context(), &eks.DeleteAddonInput{ClusterName: cluster, AddonName: new("coredns")}))
	contains(t, p.exits(4, "status"), "cluster: deployed, up to date", "nodes: deployed, changed by hand: 1", "max_size is 9, not 3", "has been deleted")
	contains(t, p.exits(1, "verify"), "group general: max is 9, not 3", "failed   DNS answers")

	report := string(answered(os.ReadFile(filepath.Join(p.dir, "drydock-verify.json"))))
	contains(t, report, `"passed": false`, "is 9, not 3", "EKS DescribeAddon: ResourceNotFoundException")
	if leak := regexp.MustCompile(p.Place.Account + `|team|general|payroll|uploader|arn:|\d+\.\d+\.\d+\.\d+`).FindString(report); leak != "" {
		t.Errorf("the report holds %s:\n%s", leak, report)
	}
	contains(t, p.exits(0, "deploy", "--auto-approve"), "undoes a change made by hand")
}

// As when a runner is taken away: the lock stays, the state lacks what was made last, and the next deploy is from another machine.
func killedDeployIsFinished(p *project) {
	t := p.t
	p.edit("  general:", "  batch: {instanceTypes: [m7i.large], min: 1}\n  general:")
	killed := start(t, p.drydock("deploy"))
	for !strings.Contains(killed.until("Creation complete"), "aws_iam_role.") {
		continue
	}
	killed.kill("terraform", (*ps.Process).Kill)

	next := p.clone("next")
	shell := func(args ...string) *exec.Cmd { return next.run("sh", args...) }
	contains(t, next.exits(4, "status"), "locked by", "force-unlock")
	follow(t, next.exits(1, "deploy", "--auto-approve"), shell)
	refusal := next.exits(1, "deploy", "--auto-approve")
	contains(t, refusal, "a deploy was killed", "nodes: aws_iam_role.managed_batch_role_")
	contains(t, follow(t, refusal, shell), " imported, ")
	contains(t, next.exits(0, "status"), "nodes: deployed, up to date")
}
