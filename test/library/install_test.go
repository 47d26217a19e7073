//go:build rehearsal

package library_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/barepath"
)

const thisPlatform = runtime.GOOS + "/" + runtime.GOARCH

func (r release) unpackArchive(t *testing.T) string {
	dist, dir := t.TempDir(), t.TempDir()
	run(t, r.checkout, nil, "make", "release", "DIST="+dist, "PLATFORMS="+thisPlatform)
	archive := "drydock_" + strings.TrimPrefix(r.version, "v") + "_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	contains(t, run(t, dist, nil, "shasum", "-a", "256", "--check", "SHA256SUMS"), archive+": OK")
	contains(t, run(t, dir, nil, "tar", "-xvzf", filepath.Join(dist, archive)), "LICENSE", "completions/drydock.bash", "completions/_drydock", "completions/drydock.fish")
	contains(t, run(t, dir, nil, "bash", "-c", ". completions/drydock.bash && complete -p drydock"), "__start_drydock")
	return filepath.Join(dir, "drydock")
}

func (r release) goInstall(t *testing.T) string {
	bin := t.TempDir()
	r.forget(t)
	run(t, bin, slices.Concat(r.fromGit, []string{"GOBIN=" + bin, "GOFLAGS="}), "go", "install", modulePath+"/cmd/drydock@"+r.version)
	return filepath.Join(bin, "drydock")
}

func (r release) buildInCheckout(t *testing.T) string {
	run(t, r.checkout, nil, "make", "build")
	return filepath.Join(r.checkout, "bin", "drydock")
}

func newProject(t *testing.T, drydock string, env []string) string {
	dir := t.TempDir()
	run(t, dir, env, drydock, "init", "--name", "first", "--region", "us-east-1")
	return dir
}

func TestEachWayToInstallRehearsesANewProject(t *testing.T) {
	published := publish(t)
	withoutGo := append(os.Environ(), "PATH="+barepath.Without(t, append([]string{"go"}, barepath.Tools...)...))
	for name, install := range map[string]func(*testing.T) string{
		"archive": published.unpackArchive, "go install from git": published.goInstall, "checkout": published.buildInCheckout,
	} {
		t.Run(name, func(t *testing.T) {
			drydock := install(t)
			dir := newProject(t, drydock, withoutGo)
			contains(t, run(t, dir, withoutGo, drydock, "version"), "drydock "+published.version+" "+thisPlatform)
			contains(t, run(t, dir, withoutGo, drydock, "check"), "is a placeholder", "Errors: 0. Warnings: 1.")
			contains(t, run(t, dir, withoutGo, drydock, "rehearse"), "nothing is left")
		})
	}
}
