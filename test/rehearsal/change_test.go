//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/rehearsal"
)

// Reading back compares each kubelet and each add-on with the new version.
func TestOrdinaryChangesReplaceNoDataAndNoControlPlane(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(binary, "rehearse", "--from", "testdata/before.yaml", "--config", "testdata/after.yaml", "--json")
	cmd.Env, cmd.Stderr = append(os.Environ(), "TERRAFORM_BINARY_NAME=terraform"), t.Output()
	text, err := cmd.Output()
	must(t, err)
	var report rehearsal.Report
	must(t, json.Unmarshal(text, &report))
	if !report.Passed || !slices.ContainsFunc(report.Steps, func(s rehearsal.Step) bool { return s.Name == "read back" && s.Passed }) {
		t.Errorf("the report is %s", text)
	}
	for _, how := range []rehearsal.Fidelity{rehearsal.Real, rehearsal.Simulated, rehearsal.Skipped} {
		if !slices.ContainsFunc(report.Checks, func(c rehearsal.Check) bool { return c.How == how }) {
			t.Errorf("no check is marked %s", how)
		}
	}

	if !slices.ContainsFunc(report.Unjudged, func(e unjudged.Entry) bool { return e.Kind == unjudged.Request && e.Count > 0 }) {
		t.Errorf("the patterns of Lustre's paths are not counted: %v", report.Unjudged)
	}

	if losses := report.Changes.Losses(); len(losses) != 1 || !strings.HasSuffix(losses[0], "LOSES the HyperPod cluster") {
		t.Errorf("more than HyperPod is lost: %q", losses)
	}
	var changes strings.Builder
	for _, stack := range report.Changes {
		for _, change := range stack.Changes {
			fmt.Fprintln(&changes, stack.Name, change.Action, change.Address)
			if (stack.Name == "network" || stack.Name == "lustre") && (change.Action == plan.Replace || change.Action == plan.Destroy) {
				t.Errorf("%s: %s %s", stack.Name, change.Action, change.Address)
			}
		}
	}
	contains(t, changes.String(), "network create aws_subnet.network_private-us-west-2c", "cluster change aws_eks_cluster.",
		"cluster change aws_eks_addon.eks_kube-proxy", "nodes change aws_eks_node_group.", "nodes change aws_launch_template.self-managed_own",
		"addons change aws_eks_addon.coredns", "hyperpod destroy aws_cloudformation_stack.")
}

func TestAChangeOfNameIsNotRehearsed(t *testing.T) {
	contains(t, fails(t, exec.Command(binary, "rehearse", "--from", "testdata/network.yaml", "--config", "testdata/after.yaml")), "starts another platform")
}
