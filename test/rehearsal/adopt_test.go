//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// adoption is what `drydock adopt` wrote.
type adoption struct {
	*account
	dir, report string
}

func (a *account) adopt(cluster string, flags ...string) adoption {
	dir := filepath.Join(a.Dir, "adopted"+strings.Join(flags, ""))
	report := succeeds(a.t, a.command(binary, append([]string{"adopt", "--cluster", cluster, "--out", dir}, flags...)...))
	a.t.Log(report)
	return adoption{a, dir, report}
}

func (a adoption) drydock(args ...string) []string {
	return append(args, "--config", filepath.Join(a.dir, "drydock.yaml"))
}

func (a adoption) edit(file, old, replacement string) {
	a.t.Helper()
	text := string(answered(os.ReadFile(filepath.Join(a.dir, file))))
	contains(a.t, text, old)
	must(a.t, os.WriteFile(filepath.Join(a.dir, file), []byte(strings.Replace(text, old, replacement, 1)), 0o600))
}

// imports has the engine import every stack, and returns how many it took of each type. Each first plan
// may add only the sweep and the kubeconfig, and each second plan must be empty.
func (a adoption) imports(engine string) map[string]int {
	synth := a.command(binary, a.drydock("synth")...)
	synth.Env = append(slices.Clone(synth.Env), "CDKTF_OUTDIR="+filepath.Join(a.dir, "cdktf.out"))
	succeeds(a.t, synth)
	imported := map[string]int{}
	for _, stack := range stackgraph.Names() {
		dir := filepath.Join(a.dir, "cdktf.out", "stacks", stack)
		if _, err := os.Stat(dir); err != nil {
			continue
		}
		run := func(args ...string) string {
			cmd := a.command(a.Tools.Path(engine), append([]string{args[0], "-no-color"}, args[1:]...)...)
			cmd.Dir = dir
			if engine == "tofu" {
				cmd.Env = slices.Clone(cmd.Env)
				for i, entry := range cmd.Env {
					if strings.HasPrefix(entry, "TF_REATTACH_PROVIDERS=") {
						cmd.Env[i] = strings.Replace(entry, "registry.terraform.io", "registry.opentofu.org", 1)
					}
				}
			}
			return succeeds(a.t, cmd)
		}
		run("init")
		for line := range strings.Lines(run("apply", "-auto-approve", "-json")) {
			var event struct {
				Type   string
				Change struct {
					Action   string
					Resource struct {
						Addr string
						Type string `json:"resource_type"`
					}
				}
			}
			must(a.t, json.Unmarshal([]byte(line), &event))
			switch change := event.Change; {
			case event.Type != "planned_change":
			case change.Action == "import":
				imported[change.Resource.Type]++
			case change.Action != "create" || strings.HasPrefix(change.Resource.Type, "aws_"):
				a.t.Errorf("the first plan would %s %s", change.Action, change.Resource.Addr)
			}
		}
		contains(a.t, run("plan", "-detailed-exitcode"), "No changes")
	}
	return imported
}

var reading = regexp.MustCompile(`^\S+ \S+ (Describe|Get|List|GET )`)

// onlyReads fails if anything but a reading call reaches AWS during act.
func (a *account) onlyReads(act func()) {
	before := len(answered(os.ReadFile(a.LogFile("gateway"))))
	act()
	calls := strings.Split(strings.TrimSpace(string(answered(os.ReadFile(a.LogFile("gateway")))[before:])), "\n")
	if len(calls) < 10 {
		a.t.Fatalf("the gateway logged only %q", calls)
	}
	same(a.t, "calls that write", nil, slices.DeleteFunc(calls, reading.MatchString))
}

func requireCounts(t *testing.T, got, want map[string]int) {
	t.Helper()
	for kind, count := range want {
		if got[kind] != count {
			t.Errorf("%d of %s were imported, want %d", got[kind], kind, count)
		}
	}
}

func TestAdoptAnEksctlCluster(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "")
	a.Env = append(a.Env, "DRYDOCK_BIN="+binary)
	p := newPlot(t.Context(), a.AWS, "Name=eksctl-prod-cluster/VPC")
	p.likeEksctl("prod")
	want := map[string]int{
		"aws_eks_cluster": 1, "aws_cloudwatch_log_group": 1, "aws_iam_openid_connect_provider": 1, "aws_eks_addon": 3,
		"aws_eks_access_entry": 2, "aws_eks_access_policy_association": 1,
		"aws_eks_node_group": 1, "aws_autoscaling_group": 2, "aws_launch_template": 2, "aws_iam_instance_profile": 1,
		"aws_iam_role": 5, "aws_iam_role_policy_attachment": 9, "aws_iam_role_policy": 1,
	}
	var whole adoption
	a.onlyReads(func() {
		bare := a.adopt("prod")
		contains(t, bare.report, "CloudFormation stack eksctl-prod-cluster", "aws-auth", "--network imports them")
		imported := bare.imports("terraform")
		requireCounts(t, imported, want)
		requireCounts(t, imported, map[string]int{"aws_vpc": 0, "aws_security_group": 0})

		whole = a.adopt("prod", "--network")
		imported = whole.imports("terraform")
		requireCounts(t, imported, want)
		requireCounts(t, imported, map[string]int{
			"aws_vpc": 1, "aws_subnet": 4, "aws_internet_gateway": 1, "aws_nat_gateway": 1, "aws_eip": 1, "aws_route_table": 3, "aws_route": 3,
			"aws_route_table_association": 4, "aws_security_group": 2, "aws_vpc_security_group_ingress_rule": 3, "aws_vpc_security_group_egress_rule": 2,
		})
	})

	// What was adopted can be destroyed, leaks and all, once that is asked for.
	p.leak("prod", "prod", *answered(p.EKS.DescribeCluster(p.ctx, &eks.DescribeClusterInput{Name: new("prod")})).Cluster.ResourcesVpcConfig.ClusterSecurityGroupId)
	destroy := whole.drydock("destroy", "--auto-approve")
	contains(t, fails(t, a.command(binary, destroy...)), "nothing was destroyed", "aws_eks_cluster.prod")
	whole.edit("drydock.yaml", "\nimports:", "\nprotect: false\nimports:")
	contains(t, succeeds(t, a.command(binary, destroy...)), "Deleted classic load balancer prod-classic")
	same(t, "left in the account", nil, a.added())
}

func TestAdoptAConsoleCluster(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "")
	p := newPlot(t.Context(), a.AWS)
	role := p.likeTheConsole("Web_1")
	want := map[string]int{
		"aws_eks_cluster": 1, "aws_eks_addon": 5, "aws_eks_access_entry": 2, "aws_eks_access_policy_association": 2,
		"aws_eks_pod_identity_association": 1, "aws_eks_node_group": 2, "aws_launch_template": 0, "aws_autoscaling_group": 0,
		"aws_iam_role": 4, "aws_iam_role_policy_attachment": 6,
	}
	contains(t, fails(t, a.command(binary, "adopt", "--cluster", "Web", "--out", filepath.Join(a.Dir, "none"))), "has no cluster Web in us-west-2")
	a.onlyReads(func() {
		imported := a.adopt("Web_1", "--network").imports("tofu")
		requireCounts(t, imported, want)
		requireCounts(t, imported, map[string]int{"aws_vpc": 1, "aws_vpc_ipv4_cidr_block_association": 1, "aws_subnet": 2, "aws_route": 1, "aws_route_table": 0})
	})

	// A role that another cluster uses must not be destroyed with this one.
	answered(p.EKS.CreateCluster(p.ctx, &eks.CreateClusterInput{Name: new("Web_12"), RoleArn: &role, ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: p.subnets}}))
	want["aws_iam_role"], want["aws_iam_role_policy_attachment"] = 3, 5
	var bare adoption
	a.onlyReads(func() {
		bare = a.adopt("Web_1")
		contains(t, bare.report, "cluster Web_12 uses it too", "KMS key")
		requireCounts(t, bare.imports("terraform"), want)
	})

	// It is then a platform like any other: an entry is edited, and a group of Drydock's own is added.
	bare.edit("imports.yaml", "max_size: 5", "max_size: 7")
	bare.edit("drydock.yaml", "\ncluster:", "\nnodeGroups: {next: {instanceTypes: [m7i.large], min: 1, subnets: public}}\ncluster:")
	contains(t, fails(t, a.command(binary, "adopt", "--cluster", "Web_1", "--out", bare.dir)), "drydock.yaml exists", "--force")
	succeeds(t, a.command(binary, bare.drydock("deploy", "nodes", "--auto-approve")...))
	groups := answered(p.EKS.ListNodegroups(p.ctx, &eks.ListNodegroupsInput{ClusterName: new("Web_1")})).Nodegroups
	second := answered(p.EKS.DescribeNodegroup(p.ctx, &eks.DescribeNodegroupInput{ClusterName: new("Web_1"), NodegroupName: new("2nd")})).Nodegroup
	if len(groups) != 3 || *second.ScalingConfig.MaxSize != 7 {
		t.Errorf("the groups are %v, and the edited one has at most %d nodes", groups, *second.ScalingConfig.MaxSize)
	}
	bare.edit("imports.yaml", "disk_size: 50", "disk_size: 60")
	contains(t, fails(t, a.command(binary, bare.drydock("deploy", "nodes", "--auto-approve")...)), "aws_eks_node_group._2nd", "prevent_destroy")
}
