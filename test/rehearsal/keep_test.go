//go:build rehearsal

package rehearsal_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestKeepWithAFetchedChart(t *testing.T) {
	t.Parallel()
	dir, repository := t.TempDir(), serveChart(t, "testdata/charts/served")
	base, err := os.ReadFile("testdata/broken.yaml")
	must(t, err)
	config := filepath.Join(dir, "drydock.yaml")
	served := `served: {chart: served, version: 1.2.3, repository: "` + repository + `"}`
	must(t, os.WriteFile(config, []byte(strings.Replace(string(base), "broken: {chart: ./charts/broken}", served, 1)), 0o600))

	r := rehearse(t, config, nil, "--keep", "--fetch-charts")
	with := strings.Fields(r.until(" aws "))[0]
	r.until("Ctrl-C")
	contains(t, r.output, "release served, rendered from "+repository)
	contains(t, succeeds(t, exec.Command(with, "aws", "eks", "list-clusters")), `"broken"`)
	contains(t, succeeds(t, exec.Command(with, "kubectl", "get", "nodes,jobs")), "Ready", "job.batch/served", "Complete")

	t.Log("in its shell, drydock works on the rehearsal's state and charts, and leaves the project's alone")
	const projects = `{"version": 4, "serial": 7, "resources": []}`
	state := filepath.Join(dir, ".state", "broken", "us-west-2", "cluster.tfstate")
	must(t, errors.Join(os.MkdirAll(filepath.Dir(state), 0o700), os.WriteFile(state, []byte(projects), 0o600)))
	contains(t, succeeds(t, exec.Command(with, binary, "plan", "--config", config)), "cluster: no changes", "addons: no changes")
	contains(t, succeeds(t, exec.Command(with, binary, "deploy", "cluster", "--auto-approve", "--config", config)), "No changes.")
	same(t, "the project's state", []string{state, projects}, append(answered(filepath.Glob(filepath.Dir(state)+"/*")), string(answered(os.ReadFile(state)))))

	foreign := succeeds(t, exec.Command(with, "aws", "eks", "get-token", "--cluster-name", "another", "--query", "status.token", "--output", "text"))
	contains(t, fails(t, exec.Command(with, "kubectl", "--token", strings.TrimSpace(foreign), "get", "nodes")), "logged in")

	if status := r.interrupt(); status != 0 {
		t.Errorf("the exit status is %d", status)
	}
	r.leftNothing()
}

// serveChart returns the address of a repository that has the chart in a folder.
func serveChart(t *testing.T, chart string) string {
	dir := t.TempDir()
	repository := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(repository.Close)
	succeeds(t, exec.Command(binary, "tools", "run", "rehearse", "--", "helm", "package", chart, "--destination", dir))
	succeeds(t, exec.Command(binary, "tools", "run", "rehearse", "--", "helm", "repo", "index", dir))
	return repository.URL
}

func serveEmptyChart(t *testing.T, name, version string) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte("apiVersion: v2\nname: "+name+"\nversion: "+version+"\n"), 0o600))
	return serveChart(t, dir)
}

func succeeds(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func fails(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("%v did not fail:\n%s", cmd.Args, out)
	}
	return string(out)
}
