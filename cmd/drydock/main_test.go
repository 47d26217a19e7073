package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/drydock/drydock/internal/ops/scaffold"
	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

// expect runs a command line, and returns its standard output.
func expect(t *testing.T, line string, status int, texts ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := run(t.Context(), strings.Fields(line), &stdout, &stderr)
	all := stdout.String() + stderr.String()
	for _, text := range texts {
		if !strings.Contains(all, text) {
			t.Errorf("drydock %s does not print %q:\n%s", line, text, all)
		}
	}
	if got != status || strings.Contains(all, "\x1b") {
		t.Errorf("drydock %s ended with %d, or coloured a pipe:\n%s", line, got, all)
	}
	return stdout.String()
}

func addToConfig(t *testing.T, text string) {
	const file = "drydock.yaml"
	old, err := os.ReadFile(file)
	synth.Must(t, err)
	synth.Must(t, os.WriteFile(file, append(old, text...), 0o644))
}

func TestEveryNewProjectPassesItsCheck(t *testing.T) {
	for _, kind := range scaffold.Kinds() {
		t.Chdir(t.TempDir())
		expect(t, "init --region eu-west-1 "+kind, 0, "drydock.yaml", "drydock check")
		// The warning about the placeholder is on standard error.
		if out := expect(t, "check", 0); strings.Count(out, "\n") != 1 {
			t.Errorf("%s: %s", kind, out)
		}
		if written, _ := os.ReadFile("drydock.yaml"); strings.Contains(string(written), "0.0.0.0/0") {
			t.Errorf("%s is open to every address", kind)
		}
		expect(t, "init "+kind, 1, "overwrites nothing")
	}
	expect(t, "graph", 0, "flowchart", "Nomad servers")
	expect(t, "graph --svg", 0, "<svg")
}

func TestAnErrorStopsTheSynthUntilItIsWaived(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("DRYDOCK_PREFLIGHT", "")
	expect(t, "init eks", 0)
	expect(t, "synth", 0)
	// The options cannot see into a chart of the user's own, but preflight knows this one.
	addToConfig(t, "charts:\n  own: {chart: aws-load-balancer-controller, repository: \"https://charts.example\", version: 1.0.0, values: {region: x, vpcId: z}}\n")
	const finding = "controller-without-role at addons/charts/own/release: aws-load-balancer-controller runs as own-aws-load-balancer-controller"
	expect(t, "synth", 1, "error "+finding, "On AWS: ", "Remedy: ", "Nothing was written")
	expect(t, "check cdktf.out", 0, "Errors: 0")
	expect(t, "check", 1, "error "+finding, "Errors: 1")

	var report preflight.Report
	synth.Must(t, json.Unmarshal([]byte(expect(t, "check --json", 1)), &report))
	if len(report.Findings) != 2 || report.Findings[0].Option != "cluster.publicAccessCidrs[0]" || report.Findings[1].Stack != "addons" {
		t.Errorf("got %+v", report)
	}
	t.Setenv("DRYDOCK_PREFLIGHT", "warn")
	expect(t, "synth", 0, "warning "+finding)
	t.Setenv("DRYDOCK_PREFLIGHT", "off")
	expect(t, "synth", 1, "set it to warn or error")
	t.Setenv("DRYDOCK_PREFLIGHT", "")

	addToConfig(t, "waivers:\n  - {rule: controller-without-role, path: addons/charts/own, reason: it has keys}\n  - {rule: user-data, reason: old}\n")
	expect(t, "synth", 0, "the waiver of user-data covers no finding")
	expect(t, "check cdktf.out", 0, "waived controller-without-role at addons/charts/own/release: it has keys")
	log, err := sarif.FromString(expect(t, "check cdktf.out --sarif", 0, `"justification": "it has keys"`, `"uri": "cdktf.out/stacks/addons/cdk.tf.json"`))
	synth.Must(t, err)
	synth.Must(t, log.Validate())

	addToConfig(t, "  - {rule: user-dta}\n")
	expect(t, "check", 1, "waivers[2].rule", "did you mean user-data?", "waivers[2].reason: is missing")
}

func TestExitStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "--version", 0, "drydock version ")
	expect(t, "--help", 0, "Exit status")
	expect(t, "completion bash", 0, "__drydock")
	expect(t, "__complete init hy", 0, "hyperpod")
	expect(t, "chek", 2, "check")
	expect(t, "check --jsn", 2, "drydock check --help")
	expect(t, "check --json --sarif", 2)
	expect(t, "synth extra", 2)
	expect(t, "init istoi", 1, "istio")
	expect(t, "check", 1, "drydock.yaml")
	expect(t, "check nowhere", 1, "nowhere has no .tf file and no manifest.json")
}

func TestCommandsAndFlagsArePromised(t *testing.T) {
	var lines []string
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { lines = append(lines, cmd.CommandPath()+" --"+flag.Name+" "+flag.Value.Type()) })
		if cmd.Parent() == cmd.Root() && !cmd.Hidden && cmd.Example == "" {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(rootCommand())
	golden.Promised(t, synth.Root("test", "promises", "testdata", "commands.txt"), lines, nil)
}
