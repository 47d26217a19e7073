package preflight_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/synth"
)

func rulesOf(report preflight.Report) string {
	var ids []string
	for _, finding := range report.Findings {
		ids = append(ids, finding.Rule)
	}
	return strings.Join(ids, " ")
}

// Each of these is a mistake of test/mistakes, with something added that only an apply could see through.
func TestWhatCannotBeKnownIsNotGuessed(t *testing.T) {
	good := synth.Platform(t, mistakes.Platforms()["self-managed"]).Dir
	const apiRules = "cluster/aws_vpc_security_group_ingress_rule.*api-from-*"
	for name, edit := range map[string]func(*mistakes.Output){
		"a rule of a group that a variable names": func(o *mistakes.Output) { o.Set(apiRules, "security_group_id", `"${var.group}"`) },
		"a port from a variable": func(o *mistakes.Output) {
			o.Set(apiRules, "from_port", `"${var.port}"`)
			o.Set(apiRules, "to_port", `"${var.port}"`)
		},
		"rules in a module": func(o *mistakes.Output) {
			o.Remove(apiRules)
			o.SetInStack("cluster", "module.rules", `{"source": "./rules", "group": "${`+o.Address("cluster/aws_security_group.*control-plane*")+`.id}"}`)
		},
		"dynamic inline rules": func(o *mistakes.Output) {
			o.Remove(apiRules)
			o.Set("cluster/aws_security_group.*control-plane*", "dynamic.ingress", `{"for_each": "${var.rules}", "content": {}}`)
		},
		"a transit gateway": func(o *mistakes.Output) {
			o.Set("network/aws_route.*private*", "nat_gateway_id", "null")
			o.Set("network/aws_route.*private*", "transit_gateway_id", `"tgw-0123"`)
		},
		"entries made by for_each": func(o *mistakes.Output) {
			o.Set("nodes/aws_eks_access_entry.*", "for_each", `"${var.roles}"`)
			o.Set("nodes/aws_eks_access_entry.*", "principal_arn", `"${each.value}"`)
		},
		"user data from a file": func(o *mistakes.Output) {
			o.Set("nodes/aws_launch_template.*", "user_data", `"${filebase64(\"boot\")}"`)
		},
		"a policy of the account's own": func(o *mistakes.Output) {
			o.Set("nodes/aws_iam_role_policy_attachment.*CNI*", "policy_arn", `"arn:aws:iam::123456789012:policy/cni"`)
		},
		"a role that an add-on gets by IRSA and by Pod Identity": func(o *mistakes.Output) {
			o.Add("nodes/aws_iam_role.both", `{"assume_role_policy": "{\"Statement\": [{\"Action\": \"sts:*Session\", \"Principal\": {\"Service\": \"pods.eks.amazonaws.com\"}}, `+
				`{\"Action\": \"sts:AssumeRole\", \"Principal\": {\"Service\": \"pods.eks.amazonaws.com\"}}]}"}`)
			o.Add("nodes/aws_eks_pod_identity_association.both", `{"cluster_name": "demo", "namespace": "a", "service_account": "b", "role_arn": "${aws_iam_role.both.arn}"}`)
			o.Add("nodes/aws_eks_addon.both", `{"cluster_name": "demo", "addon_name": "aws-network-flow-monitoring-agent", "service_account_role_arn": "${aws_iam_role.both.arn}"}`)
		},
		"Fargate beside empty groups": func(o *mistakes.Output) {
			o.Set("nodes/aws_autoscaling_group.*", "min_size", "0")
			o.Set("nodes/aws_autoscaling_group.*", "desired_capacity", "0")
			o.Add("nodes/aws_eks_fargate_profile.system", `{"cluster_name": "demo"}`)
		},
	} {
		// Those groups may grow, and nothing lets their nodes reach Fargate.
		known := map[string]string{"Fargate beside empty groups": "fargate-nodes-apart"}
		if found := rulesOf(check(t, broken(t, good, edit))); found != known[name] {
			t.Errorf("%s: got %s", name, found)
		}
	}
}

// foreignApp uses none of Drydock's constructs: inline rules, EKS's own group, and cdktf's own wiring between stacks.
func foreignApp(t *testing.T, nodePort float64, amiType string) string {
	dir := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &dir, SkipValidation: new(true)})
	base, workers := cdktf.NewTerraformStack(app, new("base")), cdktf.NewTerraformStack(app, new("workers"))
	type arguments = map[string]any
	add := func(stack cdktf.TerraformStack, kind, id string, given arguments) func(string) string {
		resource := cdktf.NewTerraformResource(stack, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: &kind})
		for name, value := range given {
			resource.AddOverride(&name, value)
		}
		return func(attribute string) string { return *resource.GetStringAttribute(&attribute) }
	}
	nodes := add(base, "aws_security_group", "nodes", arguments{
		"ingress": []arguments{{"protocol": "tcp", "from_port": 1025, "to_port": 65535, "cidr_blocks": []string{"0.0.0.0/0"}}, {"protocol": "-1", "self": true}},
		"egress":  []arguments{{"protocol": "-1", "cidr_blocks": []string{"0.0.0.0/0"}}},
	})
	api := add(base, "aws_security_group", "api", nil)
	add(base, "aws_security_group_rule", "from-nodes", arguments{
		"type": "ingress", "protocol": "tcp", "from_port": nodePort, "to_port": nodePort, "security_group_id": api("id"), "source_security_group_id": nodes("id"),
	})
	cluster := add(base, "aws_eks_cluster", "eks", arguments{
		"name":       "theirs",
		"vpc_config": arguments{"endpoint_private_access": true, "subnet_ids": []string{"subnet-1", "subnet-2"}, "security_group_ids": []string{api("id")}},
	})
	template := add(workers, "aws_launch_template", "template", arguments{"vpc_security_group_ids": []string{nodes("id")}})
	add(workers, "aws_eks_node_group", "group", arguments{
		"cluster_name": cluster("id"), "ami_type": amiType, "instance_types": []string{"m7g.large"}, "subnet_ids": []string{"subnet-1"},
		"launch_template": arguments{"id": template("id")},
	})
	add(workers, "aws_eks_node_group", "plain", arguments{"cluster_name": cluster("id"), "subnet_ids": []string{"subnet-1"}})
	app.Synth()
	return dir
}

func TestItJudgesAnotherApp(t *testing.T) {
	// The plain group has only EKS's own security group, which does not admit the other's.
	const apart = "dns-unreachable dns-unreachable"
	if found := rulesOf(check(t, foreignApp(t, 443, "AL2023_ARM_64_STANDARD"))); found != apart {
		t.Errorf("got %s", found)
	}
	dir := foreignApp(t, 8443, "AL2023_x86_64_STANDARD")
	report := check(t, dir)
	if found := rulesOf(report); found != "node-api-unreachable "+apart+" image-architecture" {
		t.Fatalf("got %s", found)
	}
	first := report.Findings[0]
	content, err := os.ReadFile(filepath.Join(dir, first.File))
	synth.Must(t, err)
	if line := strings.Split(string(content), "\n")[first.Line-1]; first.Path != "workers/group" || first.Address != "aws_eks_node_group.group" || !strings.Contains(line, `"group": {`) {
		t.Errorf("%+v points at %s", first, line)
	}
}

func TestWaivers(t *testing.T) {
	dir := foreignApp(t, 443, "AL2023_ARM_64_STANDARD")
	inside := preflight.Waiver{Rule: "dns-unreachable", Path: "workers/group", Reason: "node-local DNS"}
	partOfAName := preflight.Waiver{Rule: "dns-unreachable", Path: "workers/pla", Reason: "a typo"}
	report := check(t, dir, inside, partOfAName)
	if left := report.Of(preflight.Error); len(left) != 1 || left[0].Path != "workers/plain" || report.Findings[0].Waived != "node-local DNS" {
		t.Errorf("got %v", report.Findings)
	}
	if len(report.UnusedWaivers) != 1 || report.UnusedWaivers[0] != partOfAName {
		t.Errorf("unused: %v", report.UnusedWaivers)
	}
	if err := check(t, dir, preflight.Waiver{Rule: "dns-unreachable", Reason: "everywhere"}).Err(); err != nil {
		t.Error(err)
	}
	_, err := preflight.Check(dir, preflight.Waiver{Rule: "dns-unreachble"})
	if err == nil || !strings.Contains(err.Error(), "did you mean dns-unreachable?") || !strings.Contains(err.Error(), "reason: is missing") {
		t.Errorf("got %v", err)
	}
}

func TestAFolderThatIsNoOutputIsAnError(t *testing.T) {
	for manifest, want := range map[string]string{
		"":                        "holds no manifest.json",
		"[":                       "cannot read the manifest",
		"{}":                      "lists no stack",
		`{"stacks": {"one": {}}}`: "cannot read the stack one",
	} {
		dir := t.TempDir()
		if manifest != "" {
			synth.Must(t, os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(manifest), 0o644))
		}
		if _, err := preflight.Check(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", manifest, err)
		}
	}
}

// Whatever another app writes where a value belongs, the rules must not panic.
func TestDamagedOutputNeverPanics(t *testing.T) {
	junk := []string{
		"null", "[]", "{}", "-1", "true", `""`, `"${"`, `"${var.x}"`, `"${local}"`, `"${data.x}"`, `[null]`, `[[]]`, `{"0": 1}`, `"\ue00099\ue001"`,
		`"${jsonencode(null)}"`, `"${base64encode(null)}"`, `"${element([], 3)}"`, `"${[1][-1]}"`, `"%{ if true }x%{ endif }"`, `"::/0"`,
	}
	scalar := regexp.MustCompile(`(?m)^(\s*(?:"[^"]+": )?)("(?:[^"\\]|\\.)*"|\d+|true|false)(,?)$`)
	random := rand.New(rand.NewPCG(6, 6))
	for _, name := range []string{"09-everything", "06-private", "02-self-managed"} {
		dir := synth.Example(t, name).Dir
		files, err := filepath.Glob(filepath.Join(dir, "stacks", "*", "cdk.tf.json"))
		synth.Must(t, err)
		good := map[string][]byte{}
		for _, file := range files {
			good[file], err = os.ReadFile(file)
			synth.Must(t, err)
		}
		for range 10 {
			for _, file := range files {
				damaged := scalar.ReplaceAllFunc(good[file], func(line []byte) []byte {
					if random.IntN(12) > 0 {
						return line
					}
					parts := scalar.FindSubmatch(line)
					return []byte(string(parts[1]) + junk[random.IntN(len(junk))] + string(parts[3]))
				})
				if !json.Valid(damaged) {
					t.Fatalf("the test damaged the syntax of %s", file)
				}
				synth.Must(t, os.WriteFile(file, damaged, 0o644))
			}
			check(t, dir)
		}
	}
}
