// Package fetch gets the charts that are published only in git.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
)

// Folder returns where, under chartsDir, the platform expects a fetched chart, or "" if it needs none.
func Folder(p *config.Platform, chartsDir string) string {
	if p.HyperPod == nil || p.HyperPod.Chart.Path != "" {
		return ""
	}
	return filepath.Join(chartsDir, hyperpod.ChartFolder(p.HyperPod.Chart.WithDefaults().Commit))
}

// Has reports whether a folder holds a chart.
func Has(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "Chart.yaml"))
	return err == nil
}

// Charts fills Folder, unless it is filled already. An interrupted fetch leaves nothing half-done.
func Charts(ctx context.Context, p *config.Platform, chartsDir string, progress io.Writer) error {
	folder := Folder(p, chartsDir)
	if folder == "" || Has(folder) {
		return nil
	}
	chart := p.HyperPod.Chart.WithDefaults()
	fmt.Fprintf(progress, "Fetching HyperPod's chart from %s at %s\n", chart.Repository, chart.Commit[:12])
	if err := checkOut(ctx, chart.Repository, chart.Commit, folder); err != nil {
		return fmt.Errorf("cannot fetch HyperPod's chart: %w\nCheck hyperpod.chart.repository and commit, or set hyperpod.chart.path to a copy of %s", err, hyperpod.ChartPath)
	}
	return nil
}

func checkOut(ctx context.Context, repository, commit, folder string) error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not on PATH")
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(folder), ".fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	// Git checks the content against the commit's hash, so any mirror is as good as the origin.
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth", "1", "--", repository, commit},
		{"-c", "core.autocrlf=false", "checkout", "--quiet", commit, "--", hyperpod.ChartPath},
	} {
		// The folders are named, so that no GIT_DIR in the environment can point it at the user's own repository.
		git := exec.CommandContext(ctx, "git", append([]string{"--git-dir", filepath.Join(work, ".git"), "--work-tree", work}, args...)...)
		git.Dir, git.Env = work, append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(work, ".git", "index"))
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("%s (%w)", strings.TrimSpace(string(output)), err)
		}
	}
	chart := filepath.Join(work, hyperpod.ChartPath)
	if !Has(chart) {
		return errors.New("that commit has no Chart.yaml in " + hyperpod.ChartPath)
	}
	return errors.Join(os.RemoveAll(folder), os.Rename(chart, folder))
}
