//go:build rehearsal

package rehearsal_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// policyOf writes what `drydock policy` prints for a configuration, and returns the folder.
func policyOf(t *testing.T, config string, flags ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "policies")
	cmd := exec.Command(binary, append([]string{"policy", "--config", config, "--out", dir}, flags...)...)
	cmd.Dir = root
	succeeds(t, cmd)
	return dir
}

func rehearseUnderPolicy(t *testing.T, config string, env []string, flags ...string) *run {
	t.Helper()
	return rehearse(t, config, env, append(flags, "--policy", policyOf(t, config))...)
}

func TestARehearsalFailsWithAnActionRemoved(t *testing.T) {
	t.Parallel()
	const config = "examples/01-eks.yaml"
	dir := policyOf(t, config)
	for _, file := range answered(filepath.Glob(filepath.Join(dir, "*"))) {
		must(t, os.WriteFile(file, bytes.ReplaceAll(answered(os.ReadFile(file)), []byte(`"eks:CreateNodegroup",`), nil), 0o600))
	}
	rehearse(t, config, nil, "--policy", dir).failsWith("deploy cluster", "not authorized to perform: eks:CreateNodegroup")
}
