package stage

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestATokenIsReusedOnlyForTheSameRequest(t *testing.T) {
	dir := t.TempDir()
	write := func(name, script string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	write("date", `echo "$MINUTE"`)
	env, err := reusingTokens([]string{"PATH=" + dir + ":" + os.Getenv("PATH")}, filepath.Join(dir, "tokens"), write("the cli", `echo "$ANSWER"; [ "$ANSWER" != refused ]`))
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ command, want string }{
		{"ANSWER=first aws eks get-token --cluster-name a", "first"},
		{"ANSWER=second aws eks get-token --cluster-name a", "first"},
		{"ANSWER=cluster aws eks get-token --cluster-name b", "cluster"},
		{"ANSWER=profile AWS_PROFILE=other aws eks get-token --cluster-name a", "profile"},
		{"ANSWER=later MINUTE=1 aws eks get-token --cluster-name a", "later"},
		{"ANSWER=refused aws eks get-token --cluster-name c || echo failed", "failed"},
		{"ANSWER=mended aws eks get-token --cluster-name c", "mended"},
		{"ANSWER=one aws eks list-clusters", "one"},
		{"ANSWER=two aws eks list-clusters", "two"},
	} {
		cmd := exec.Command("sh", "-c", step.command)
		cmd.Env = env
		if got, err := cmd.Output(); err != nil || string(got) != step.want+"\n" {
			t.Errorf("%s: got %q, %v", step.command, got, err)
		}
	}
}
