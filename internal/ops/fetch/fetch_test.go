//go:build engine

package fetch

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
)

// commitChart commits a Chart.yaml to the repository, and returns the commit's hash.
func commitChart(t *testing.T, repository, content string) string {
	folder := filepath.Join(repository, hyperpod.ChartPath)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "Chart.yaml"), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm chart", "rev-parse HEAD"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir = repository
		var err error
		if output, err = git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	return strings.TrimSpace(string(output))
}

func TestFetchGetsThePinnedCommitOnce(t *testing.T) {
	repository, charts := t.TempDir(), t.TempDir()
	pinned := commitChart(t, repository, "pinned")
	commitChart(t, repository, "newer")
	at := func(commit string) *config.Platform {
		return &config.Platform{HyperPod: &constructs.HyperPodClusterOptions{Chart: constructs.HyperPodChartOptions{Repository: "file://" + repository, Commit: commit}}}
	}

	err := Sources(at(strings.Repeat("0", 39)+"1"), charts)[0].Fetch(t.Context(), io.Discard)
	if left, _ := os.ReadDir(charts); err == nil || !strings.Contains(err.Error(), "hyperpod.chart.path") || len(left) > 0 {
		t.Errorf("an unknown commit: got %v, and left %v", err, left)
	}

	for range 2 { // the second time with the repository gone
		if err := Sources(at(pinned), charts)[0].Fetch(t.Context(), io.Discard); err != nil {
			t.Fatal(err)
		}
		if content, err := os.ReadFile(filepath.Join(charts, "hyperpod-"+pinned, "Chart.yaml")); string(content) != "pinned" {
			t.Fatalf("got %q, %v", content, err)
		}
		if err := os.RemoveAll(repository); err != nil {
			t.Fatal(err)
		}
	}
}
