//go:build rehearsal

package rehearsal_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/sys/process"
)

// BenchmarkDeploy times the deploy of drydock.yaml, from its synthesized stacks, on fresh local services.
func BenchmarkDeploy(b *testing.B) {
	measure := func(deploy func(context.Context, *rehearsal.Session) error) func(*testing.B) {
		return func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				session, _, ctx := openSession(b, filepath.Join(root, "drydock.yaml"), rehearsal.Options{})
				err := session.Synth(ctx)
				if b.StartTimer(); err == nil {
					err = deploy(ctx, session)
				}
				if b.StopTimer(); err != nil {
					b.Fatal(err)
				}
				session.Close()
			}
		}
	}
	b.Run("rehearse", measure(func(ctx context.Context, session *rehearsal.Session) error { return session.Driver.Deploy(ctx, "") }))
	b.Run("plain-cdktf", measure(plainDeploy))
}

// plainDeploy leaves the engine to start its own AWS provider, as it does for anyone who runs cdktf.
func plainDeploy(ctx context.Context, session *rehearsal.Session) error {
	const project = `{"language": "typescript", "app": "false", "sendCrashReports": false}`
	if err := os.WriteFile(filepath.Join(session.Stage.Dir, "cdktf.json"), []byte(project), 0o600); err != nil {
		return err
	}
	cmd := exec.Command(session.Tools.Path("cdktf"), "deploy", "*", "--skip-synth", "--skip-provider-lock", "--auto-approve")
	cmd.Dir = session.Stage.Dir
	cmd.Env = slices.DeleteFunc(slices.Clone(session.Stage.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"TF_REATTACH_PROVIDERS", "GOGC", "GOMEMLIMIT", "NODE_COMPILE_CACHE"}, name)
	})
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("%w\n%s", err, &output)
	}
	return nil
}
