//go:build rehearsal

// Package library_test uses Drydock as a newcomer would: by `go get`, `go install`, an archive and a new checkout.
package library_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/drydock/drydock/test/synth"
)

const modulePath = "github.com/drydock/drydock"

// release is the working tree, published on this machine as a module zip and as a git repository.
type release struct {
	version string
	// checkout is the repository, at the version's tag.
	checkout string
	// fromZip and fromGit are settings with which the go command finds it. Other modules come from the local cache.
	fromZip, fromGit []string
	cache            string
}

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, env
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func publish(t *testing.T) release {
	source, proxy, digest := t.TempDir(), t.TempDir(), sha256.New()
	for name := range strings.SplitSeq(run(t, synth.Root(), nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		content, err := os.ReadFile(synth.Root(name))
		if name == "" || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		info, statErr := os.Stat(synth.Root(name))
		synth.Must(t, errors.Join(err, statErr))
		synth.Must(t, errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(source, name)), 0o755), os.WriteFile(filepath.Join(source, name), content, info.Mode())))
		digest.Write(content)
	}
	r := release{checkout: source, version: fmt.Sprintf("v0.0.1-test.x%x", digest.Sum(nil)[:6]), cache: strings.TrimSpace(run(t, source, nil, "go", "env", "GOMODCACHE"))}
	t.Cleanup(func() { r.forget(t) })

	versions := filepath.Join(proxy, modulePath, "@v")
	synth.Must(t, os.MkdirAll(versions, 0o755))
	archive, err := os.Create(filepath.Join(versions, r.version+".zip"))
	synth.Must(t, err)
	synth.Must(t, errors.Join(zip.CreateFromDir(archive, module.Version{Path: modulePath, Version: r.version}, source), archive.Close()))
	if info, err := os.Stat(archive.Name()); err == nil {
		t.Logf("the module's zip has %.1f MB", float64(info.Size())/1e6)
	}
	goMod, err := os.ReadFile(filepath.Join(source, "go.mod"))
	synth.Must(t, err)
	for name, content := range map[string]string{r.version + ".mod": string(goMod), r.version + ".info": `{"Version": "` + r.version + `"}`, "list": r.version + "\n"} {
		synth.Must(t, os.WriteFile(filepath.Join(versions, name), []byte(content), 0o644))
	}

	git := append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_ALLOW_PROTOCOL=file")
	for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm release", "tag " + r.version} {
		run(t, source, git, "git", strings.Fields(args)...)
	}
	common := slices.Concat(git, []string{"GOSUMDB=off", "GOFLAGS=-mod=mod", "GOPRIVATE=", "GOWORK=off"})
	cached := "file://" + filepath.Join(r.cache, "cache", "download")
	r.fromZip = slices.Concat(common, []string{"GOPROXY=file://" + proxy + "," + cached, "GONOPROXY=none"})
	r.fromGit = slices.Concat(common, []string{
		"GOPROXY=" + cached, "GONOPROXY=" + modulePath,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + source + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
	})
	return r
}

// forget takes the release out of the module cache, which is shared so that no dependency is built twice.
func (r release) forget(t *testing.T) {
	unpacked := filepath.Join(r.cache, modulePath+"@"+r.version)
	_ = filepath.WalkDir(unpacked, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o755) }) // it may not be there
	downloads, _ := filepath.Glob(filepath.Join(r.cache, "cache", "download", modulePath, "@v", r.version+".*"))
	for _, path := range append(downloads, unpacked) {
		synth.Must(t, os.RemoveAll(path))
	}
}
