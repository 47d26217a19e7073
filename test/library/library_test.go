//go:build rehearsal

package library_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/synth"
)

func contains(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

func TestWithoutACheckout(t *testing.T) {
	published := publish(t)
	for name, env := range map[string][]string{"importer from a zip": published.fromZip, "importer from git": published.fromGit} {
		t.Run(name, func(t *testing.T) {
			published.forget(t)
			dir := t.TempDir()
			synth.Must(t, os.CopyFS(dir, os.DirFS(synth.Root("examples", "importer"))))
			run(t, dir, env, "go", "mod", "edit", "-dropreplace", modulePath, "-require", modulePath+"@"+published.version)
			run(t, dir, env, "go", "run", ".")
			stack, err := os.ReadFile(filepath.Join(dir, "cdktf.out", "stacks", "workers", "cdk.tf.json"))
			synth.Must(t, err)
			contains(t, string(stack), `"aws_sqs_queue"`, `"aws_eks_pod_identity_association"`, `"provider": "aws.ireland"`)
			contains(t, run(t, dir, env, "go", "test", "."), "ok")
		})
	}

	t.Run("doctor, cdktf and cdktn", func(t *testing.T) {
		drydock := published.buildInCheckout(t)
		deployWithBothCLIs(t, newProject(t, drydock, nil), drydock)
	})
}

// deployWithBothCLIs has cdktf deploy half of a new project, and cdktn all of it.
func deployWithBothCLIs(t *testing.T, dir, drydock string) {
	box, err := tools.Ensure(t.Context(), tools.Deploy, tools.Rehearse, tools.Compat)
	synth.Must(t, err)
	platform, faults := config.Load(filepath.Join(dir, "drydock.yaml"))
	synth.Must(t, faults.Err())
	session, _, err := rehearsal.Open(t.Context(), platform, rehearsal.Options{Tools: box, Binary: drydock})
	synth.Must(t, err)
	defer session.Close()
	env := tools.FirstOnPath(session.Stage.Env, filepath.Dir(drydock))
	contains(t, run(t, dir, env, drydock, "doctor"), "ok       deploy tools: installed", "ok       zone use1-az4", "ok       nodeGroups.general")
	contains(t, run(t, dir, env, box.Path("cdktf"), "deploy", "network", "cluster", "--auto-approve", "--no-color"), "Apply complete!")
	contains(t, run(t, dir, env, box.Path("cdktn"), "deploy", "*", "--auto-approve", "--no-color", "--skip-provider-lock"), "No changes.", "aws_eks_addon.ebs-csi", "Apply complete!")
	if hosts := session.Stage.Proxy.Refused(); len(hosts) > 0 {
		t.Errorf("something tried to reach %v", hosts)
	}
}
