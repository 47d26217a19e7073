//go:build rehearsal

package rehearsal_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/drydock/drydock/test/synth"
)

// kept is a rehearsal that stays up, and the commands in its shell.
type kept struct {
	*run
	with, config, states string
	began                time.Time
}

func keep(t *testing.T, yaml string) kept {
	k := kept{config: synth.Project(t, yaml), began: time.Now()}
	k.run = rehearseUnderPolicy(t, k.config, nil, "--keep")
	k.with = strings.Fields(k.until(" aws "))[0]
	k.until("Ctrl-C")
	k.states = answered(filepath.Glob(filepath.Join(filepath.Dir(k.with), ".state", "*", "*")))[0]
	return k
}

func (k kept) drydock(args ...string) *exec.Cmd {
	cmd := exec.Command(k.with, append([]string{binary}, args...)...)
	cmd.Dir = filepath.Dir(k.config)
	return cmd
}

// lose leaves a stack as an engine would that was killed at its very end, having saved nothing. It returns what undoes that.
func (k kept) lose(stack string) (restore func()) {
	state := filepath.Join(k.states, stack+".tfstate")
	must(k.T, os.Rename(state, state+".lost"))
	must(k.T, os.WriteFile(state+".applying", fmt.Appendf(nil, `{"began": %q}`, k.began.Format(time.RFC3339)), 0o600))
	return func() {
		must(k.T, os.Rename(state+".lost", state))
		must(k.T, os.Remove(state+".applying"))
	}
}

// takesBack shows that all which a stack makes is found: of what is not imported, a second create does no harm.
func (k kept) takesBack(stacks ...string) {
	for _, stack := range stacks {
		k.lose(stack)
		output := succeeds(k.T, k.drydock("deploy", stack, "--auto-approve", "--import-unsaved"))
		k.Logf("%s", output)
		for line := range strings.Lines(output) {
			address, _, made := strings.Cut(strings.TrimPrefix(line, stack+": "), ": Creation complete")
			if made && !repeatable.MatchString(address) {
				k.Errorf("%s was made twice, or replaced", address)
			}
		}
	}
}

var repeatable = regexp.MustCompile(`^(terraform_data|local_|kubernetes_labels|aws_(iam_role_policy|s3_(bucket_|object)|default_security_group|` +
	`autoscaling_group_tag|efs_\w+_policy|eks_access_policy_association))`)

func TestEveryKindOfResourceIsVerifiedAndTakenBack(t *testing.T) {
	t.Parallel()
	// Unprotected, since the guard takes a network with no state below a live HyperPod for a new one. No kill leaves that.
	k := keep(t, synth.ExampleText(t, "09-everything")+"protect: false\n")
	contains(t, succeeds(t, k.drydock("verify")), "passed   read back hyperpod", "passed   Nomad has its plugin", "passed   a Nomad job mounts its volume: cache")
	contains(t, succeeds(t, k.drydock("plan")), "a month, as now")
	contains(t, succeeds(t, k.drydock("cost", "--live")), "not known here", "cluster: control plane")

	restore := k.lose("lustre")
	contains(t, fails(t, k.drydock("deploy", "--auto-approve", "--import-unsaved")), "cannot be taken back", "aws fsx delete-file-system --file-system-id fs-")
	restore()
	k.takesBack("network", "efs", "cluster", "nodes", "hyperpod", "addons", "volumes", "nomad")
	contains(t, succeeds(t, k.drydock("status")), "nomad: deployed, up to date")
}

func TestFargateAndIPv6AreVerifiedAndTakenBack(t *testing.T) {
	t.Parallel()
	k := keep(t, synth.ExampleText(t, nodeless))
	contains(t, succeeds(t, k.drydock("verify")), "passed   DNS answers", "skipped  a claim")
	k.takesBack("network", "cluster", "nodes")
	contains(t, succeeds(t, k.drydock("status")), "nodes: deployed, up to date")
}
