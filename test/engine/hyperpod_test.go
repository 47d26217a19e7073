//go:build engine

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/test/synth"
)

// fillIn stands in for Terraform, with values of the right shapes.
func fillIn(template string) string {
	for pattern, value := range map[string]string{
		`[^}]*outputs\.cluster_arn`: "arn:aws:eks:us-west-2:123456789012:cluster/train",
		`[^}]*hyperpod_cluster_arn`: "arn:aws:sagemaker:us-west-2:123456789012:cluster/abcdefghijkl",
		`aws_iam_role\.[^}]*`:       "arn:aws:iam::123456789012:role/nodes",
		`aws_s3_bucket\.[^}]*`:      "sagemaker-scripts",
		`[^}]*security_group_id`:    "sg-0123456789abcdef0",
		`[^}]*subnet_ids[^}]*`:      "subnet-0123456789abcdef0",
	} {
		template = regexp.MustCompile(`\$\{`+pattern+`\}`).ReplaceAllString(template, value)
	}
	return template
}

func TestCfnLintAcceptsTheTemplates(t *testing.T) {
	files, _ := filepath.Glob(synth.Root("__snapshots__", "*", "hyperpod", "*.template_body.json"))
	alone, _ := filepath.Glob(synth.Root("__snapshots__", "constructs", "*", "stack", "*.template_body.json"))
	if len(files) == 0 || len(alone) == 0 {
		t.Fatal("there is no template among the snapshots")
	}
	lint := func(template string) (string, error) {
		file := filepath.Join(t.TempDir(), "template.json")
		synth.Must(t, os.WriteFile(file, []byte(template), 0o644))
		flags := []string{"--regions", "us-west-2"}
		if strings.Contains(template, hyperpod.QuotaType) { // which is newer than cfn-lint's schemas
			flags = append(flags, "--ignore-checks", "E3006")
		}
		output, err := exec.Command("cfn-lint", append(flags, "--", file)...).CombinedOutput()
		return string(output), err
	}
	quotas, _ := filepath.Glob(synth.Root("__snapshots__", "*", "addons", "*.template_body.json"))
	var template string
	for _, file := range slices.Concat(quotas, alone, files) {
		content, err := os.ReadFile(file)
		synth.Must(t, err)
		template = fillIn(string(content))
		if output, err := lint(template); err != nil {
			t.Errorf("%s: %v\n%s", file, err, output)
		}
	}
	if output, err := lint(strings.Replace(template, `"InstanceCount"`, `"Count"`, 1)); err == nil || !strings.Contains(output, "InstanceCount") {
		t.Errorf("cfn-lint does not look into the resource: %v\n%s", err, output)
	}
}

func TestMissingChartFailsThePlanAndNamesTheCommand(t *testing.T) {
	stack := synth.Example(t, "04-hyperpod").Stack("hyperpod")
	onBothEngines(t, func(t *testing.T, w workspace) {
		root := w.dir
		w.dir = filepath.Join(root, "cdktf.out", "stacks", "hyperpod")
		w.write("main.tf.json", object{
			"locals":   raw(stack.At("locals")),
			"resource": object{"terraform_data": object{"release": object{"lifecycle": raw(stack.One("helm_release.*").At("lifecycle"))}}},
		})
		if _, stderr, err := w.try("plan"); err == nil || !strings.Contains(strings.Join(strings.Fields(stderr), " "), "Run `drydock fetch`") {
			t.Errorf("got %v\n%s", err, stderr)
		}
		workspace{t, w.engine, filepath.Join(root, ".charts", hyperpod.ChartFolder(hyperpod.ChartCommit))}.write("Chart.yaml", object{})
		w.run("plan")
	})
}
