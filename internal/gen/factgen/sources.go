package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// sources is a folder of git checkouts and unpacked npm packages.
type sources string

// source is one of them, or a Go module.
type source struct{ name, dir, date string }

func (s source) path(parts ...string) string {
	return filepath.Join(append([]string{s.dir}, parts...)...)
}

// checkout is dated by its last commit.
func (s sources) checkout(repository string) (source, error) {
	dir := filepath.Join(string(s), filepath.Base(repository))
	date, err := exec.Command("git", "-C", dir, "log", "-1", "--format=%cs").Output()
	if err != nil {
		return source{}, fmt.Errorf("%s is no checkout of %s: %w", dir, repository, err)
	}
	return source{repository, dir, strings.TrimSpace(string(date))}, nil
}

// npmPackage is dated by its own note of its data's day, or else by today.
func (s sources) npmPackage(name string) (source, error) {
	dir := filepath.Join(string(s), filepath.Base(name))
	manifest, err := readJSON[struct{ Version, UpdatedAt string }](filepath.Join(dir, "package.json"))
	date, _, dated := strings.Cut(manifest.UpdatedAt, "T")
	if !dated {
		date = time.Now().Format(time.DateOnly)
	}
	return source{name + " " + manifest.Version, dir, date}, err
}

// goModule takes a path with a version, or one that go.mod names.
func goModule(module string) (source, error) {
	var downloaded struct{ Path, Version, Dir, Info string }
	answer, err := exec.Command("go", "mod", "download", "-json", module).Output()
	if err == nil {
		err = json.Unmarshal(answer, &downloaded)
	}
	if err != nil {
		return source{}, fmt.Errorf("cannot download %s: %w", module, err)
	}
	info, err := readJSON[struct{ Time time.Time }](downloaded.Info)
	return source{downloaded.Path + " " + downloaded.Version, downloaded.Dir, info.Time.Format(time.DateOnly)}, err
}

func readJSON[T any](path string) (value T, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// readAll joins the files that match any of the patterns.
func readAll(patterns ...string) (string, error) {
	var all strings.Builder
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern) // fails only for a malformed pattern
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				return "", err
			}
			all.Write(text)
		}
	}
	if all.Len() == 0 {
		return "", fmt.Errorf("no file matches %v", patterns)
	}
	return all.String(), nil
}
