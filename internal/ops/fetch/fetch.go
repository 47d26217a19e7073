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
)

// Has reports whether a folder holds a chart.
func Has(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, "Chart.yaml"))
	return err == nil
}

// Fetch fills Folder, unless it is filled already. An interrupted fetch leaves nothing half-done.
func (s Source) Fetch(ctx context.Context, progress io.Writer) error {
	if Has(s.Folder) {
		return nil
	}
	fmt.Fprintf(progress, "Fetching %s from %s at %s\n", s.title, s.Repository, s.Commit[:12])
	if err := s.checkOut(ctx); err != nil {
		return fmt.Errorf("cannot fetch %s: %w\n%s", s.title, err, s.remedy)
	}
	return nil
}

func (s Source) checkOut(ctx context.Context) error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("git is not on PATH")
	}
	if err := os.MkdirAll(filepath.Dir(s.Folder), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(s.Folder), ".fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	// Git checks the content against the commit's hash, so any mirror is as good as the origin.
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth", "1", "--", s.Repository, s.Commit},
		{"-c", "core.autocrlf=false", "checkout", "--quiet", s.Commit, "--", s.path},
	} {
		// The folders are named, so that no GIT_DIR in the environment can point it at the user's own repository.
		git := exec.CommandContext(ctx, "git", append([]string{"--git-dir", filepath.Join(work, ".git"), "--work-tree", work}, args...)...)
		git.Dir, git.Env = work, append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(work, ".git", "index"))
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("%s (%w)", strings.TrimSpace(string(output)), err)
		}
	}
	chart := filepath.Join(work, s.path)
	if s.toChart != nil {
		if chart, err = s.toChart(chart); err != nil {
			return err
		}
	}
	if !Has(chart) {
		return errors.New("that commit has no Chart.yaml in " + s.path)
	}
	return errors.Join(os.RemoveAll(s.Folder), os.Rename(chart, s.Folder))
}
