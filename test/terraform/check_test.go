//go:build engine

package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/preflight"
)

const (
	batch   = `module.nodes["batch"].aws_eks_node_group.this`
	general = `module.nodes["general"].aws_eks_node_group.this`
	nodesTF = "modules/nodes/main.tf"
	armOnly = `--var=groups={batch="c7g.large",general="m7i.large"}`
)

func TestAGoodPlatformIsQuietAndWhollyDecided(t *testing.T) {
	for _, engine := range []string{"terraform", "tofu"} {
		f := platform(t)
		f.env = []string{"TERRAFORM_BINARY_NAME=" + engine}
		report := f.check(".")
		if expect(t, report); report.Applied < 20 || len(report.Undecided) > 0 {
			t.Errorf("%s: %d rules apply, and these are undecided: %v", engine, report.Applied, report.Undecided)
		}
		expect(t, f.check(".", "--var", "nat=false"), "node-registry-unreachable at "+batch, "node-registry-unreachable at "+general)
	}
}

func TestTheSelectedWorkspaceCounts(t *testing.T) {
	f := platform(t).replace("main.tf", "nat    = var.nat", `nat    = terraform.workspace != "cheap"`).write(".terraform/environment", "cheap")
	expect(t, f.check("."), "node-registry-unreachable at "+batch, "node-registry-unreachable at "+general)
}

func TestAFindingPointsAtTheCode(t *testing.T) {
	f := platform(t)
	// As Windows saves it.
	f.write(nodesTF, "\uFEFF"+strings.ReplaceAll(f.read(nodesTF), "\n", "\r\n"))
	line, call := f.lineOf(nodesTF, `resource "aws_eks_node_group"`), f.lineOf("main.tf", `module "nodes"`)
	text, _, _ := f.run("drydock", "check", ".", armOnly)
	if want := fmt.Sprintf("In: %s:%d, called from main.tf:%d", nodesTF, line, call); !strings.Contains(text, "error image-architecture at "+batch) || !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
	sarif, _, _ := f.run("drydock", "check", ".", armOnly, "--sarif")
	if !strings.Contains(sarif, `"uri": "`+nodesTF+`"`) || !strings.Contains(sarif, fmt.Sprintf(`"startLine": %d`, line)) {
		t.Errorf("SARIF does not point at line %d of %s", line, nodesTF)
	}
}

func TestCommentsWaive(t *testing.T) {
	const waiver = "# drydock:waive image-architecture The image is built for both.\n"
	for file, block := range map[string]string{"main.tf": `module "nodes"`, nodesTF: `resource "aws_eks_node_group"`} {
		report := platform(t).replace(file, block, waiver+"# Another comment.\n"+block).check(".", armOnly)
		if expect(t, report); len(report.Findings) != 1 || report.Findings[0].Waived != "The image is built for both." || len(report.UnusedWaivers) > 0 {
			t.Errorf("above %s: %+v", block, report)
		}
	}
	elsewhere := platform(t).replace("main.tf", `module "network"`, waiver+`module "network"`).check(".", armOnly)
	if expect(t, elsewhere, "image-architecture at "+batch); len(elsewhere.UnusedWaivers) != 1 {
		t.Errorf("a waiver on another module is not called unused: %+v", elsewhere)
	}
}

func TestWhatCannotBeEvaluatedIsExplained(t *testing.T) {
	for want, c := range map[string]struct {
		edit func(*folder)
		args []string
	}{
		"main.tf:1: No value for required variable": {func(f *folder) { f.write("terraform.tfvars", "") }, []string{"."}},
		"--var nme names no variable":               {func(*folder) {}, []string{".", "--var", "nme=a"}},
		"--var-file none.tfvars is not a file":      {func(*folder) {}, []string{".", "--var-file", "none.tfvars"}},
		"more.tf:2: Unsupported argument":           {func(f *folder) { f.write("more.tf", "resource \"aws_vpc\" \"b\" {\n  cidr = 1\n}") }, []string{"."}},
		"more.tf:1: Unsupported attribute":          {func(f *folder) { f.write("more.tf", `output "a" { value = module.network.subnets }`) }, []string{"."}},
		"more.tf:1: Unclosed configuration block":   {func(f *folder) { f.write("more.tf", "locals {\n") }, []string{"."}},
		"did you mean user-data?": {func(f *folder) {
			f.replace("main.tf", `module "nodes"`, "# drydock:waive userdata why\n"+`module "nodes"`)
		}, []string{"."}},
		"modules has no .tf file":        {func(*folder) {}, []string{"modules"}},
		"terraform.tfvars is not a plan": {func(*folder) {}, []string{"terraform.tfvars"}},
		"terraform show -json saved":     {func(f *folder) { f.write("saved", "PK\x03\x04") }, []string{"saved"}},
	} {
		f := platform(t)
		c.edit(f)
		if _, complaint, status := f.run("drydock", append([]string{"check"}, c.args...)...); status != 1 || !strings.Contains(complaint, want) {
			t.Errorf("got %d and %q, want %q", status, complaint, want)
		}
	}
}

func TestNothingOfTheUsersIsRunReadOrWritten(t *testing.T) {
	f := platform(t)
	trace := filepath.Join(t.TempDir(), "trace")
	f.write("terraform.tfstate", "not a state").write("more.tf", fmt.Sprintf(`
terraform {
  backend "http" { address = "http://127.0.0.1:1/state" }
}
data "terraform_remote_state" "shared" {
  backend = "http"
  config  = { address = "http://127.0.0.1:1/shared" }
}
import {
  to = aws_iam_role.cluster
  id = "cluster"
}
resource "local_file" "note" {
  filename = %q
  content  = data.terraform_remote_state.shared.outputs.vpc_id
  provisioner "local-exec" { command = "touch %[1]s" }
}`, trace))
	listing := func() []string {
		names, _ := filepath.Glob(filepath.Join(f.dir, "*"))
		return names
	}
	before := listing()
	expect(t, f.check("."))
	if _, err := os.Stat(trace); err == nil || !slices.Equal(before, listing()) || f.read("terraform.tfstate") != "not a state" {
		t.Errorf("the check has left a trace: %v, %v", err, listing())
	}
}

func TestAValueThatOnlyAnApplyHasIsNotGuessed(t *testing.T) {
	f := platform(t).replace("main.tf", "instance_type = each.value", `instance_type = local.sizes[each.key]`).write("more.tf", `
data "aws_secretsmanager_secret_version" "sizes" { secret_id = "sizes" }
locals { sizes = jsondecode(data.aws_secretsmanager_secret_version.sizes.secret_string) }`)
	report := f.check(".")
	undecided := slices.ContainsFunc(report.Undecided, func(u preflight.Undecided) bool { return u.Rule == "image-architecture" })
	if expect(t, report); !undecided || len(report.Unevaluated) == 0 || !strings.HasPrefix(report.Unevaluated[0], "more.tf:3") {
		t.Errorf("%+v", report)
	}
}

func TestALaterFolderFindsWhatAnEarlierOneMakes(t *testing.T) {
	for way, subnets := range map[string]string{"by tag": "data.aws_subnets.private.ids", "by state": "data.terraform_remote_state.network.outputs.private_subnets"} {
		f := platform(t).replace("main.tf", "module.network.private_subnets", subnets).replace("main.tf", ", module.network]", "]").
			replace("main.tf", `module "network" {`, "/*").replace("main.tf", "nat    = var.nat\n}", "*/").
			write("more.tf", `
data "aws_subnets" "private" { tags = { Tier = "private" } }
data "terraform_remote_state" "network" {
  backend = "s3"
  config  = { bucket = "state", key = "network" }
}`).write("modules/network/given.auto.tfvars", "nat = false\nzones = [\"eu-west-1a\", \"eu-west-1b\"]").
			write("modules/network/provider.tf", `provider "aws" { region = "eu-west-1" }`)
		alone := f.check(".")
		if expect(t, alone); !slices.ContainsFunc(alone.Undecided, func(u preflight.Undecided) bool { return u.Rule == "node-registry-unreachable" }) {
			t.Errorf("%s, alone, the routes are not called undecided: %v", way, alone.Undecided)
		}
		root := filepath.Base(f.dir) + "/"
		expect(t, f.check("modules/network", "."), "node-registry-unreachable at "+root+batch, "node-registry-unreachable at "+root+general)
	}
}

// The plan is the real provider's, which calls nothing for resources that are yet to be made.
func TestAPlanGivesWhatItsCodeGives(t *testing.T) {
	f := platform(t).replace(nodesTF, `"AmazonEKS_CNI_Policy", `, "").replace("main.tf", `"eks.amazonaws.com"`, `"ecs.amazonaws.com"`)
	f.env = []string{"AWS_ENDPOINT_URL=http://127.0.0.1:1"}
	f.mustRun("terraform", "init")
	f.mustRun("terraform", "plan", "-out=saved", "-var=nat=false", armOnly)
	f.write("plan.json", f.mustRun("terraform", "show", "-json", "saved"))

	want := named(f.check(".", "--var=nat=false", armOnly))
	if len(want) != 6 {
		t.Fatalf("the code gives %q", want)
	}
	report := f.check("plan.json")
	if expect(t, report, want...); len(report.Undecided) > 0 || report.Findings[0].File != nodesTF {
		t.Errorf("%+v", report)
	}
	// The subnets pass through a local, which a plan does not hold.
	alone := f.check("plan.json", "--source=")
	expect(t, alone, slices.DeleteFunc(want, func(finding string) bool { return strings.HasPrefix(finding, "node-registry-unreachable") })...)
	if !slices.ContainsFunc(alone.Undecided, func(u preflight.Undecided) bool { return u.Rule == "node-registry-unreachable" }) {
		t.Errorf("the routes are not called undecided: %v", alone.Undecided)
	}
	for _, input := range []string{".", "plan.json"} {
		if picture := f.mustRun("drydock", "graph", input); !strings.Contains(picture, "EKS quay") || !strings.Contains(picture, "10.0.16.0/20") {
			t.Errorf("the picture of %s lacks the cluster or its subnets:\n%s", input, picture)
		}
	}
}
