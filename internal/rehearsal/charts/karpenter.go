package charts

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/sys/process"
)

// karpenterPath is a Go module that holds the source of both charts. It is read and not linked, since it would bring all of its dependencies.
const karpenterPath = "github.com/aws/karpenter-provider-aws"

var (
	karpenterRelease = regexp.MustCompile(`^1\.\d+\.\d+$`)
	chartVersions    = regexp.MustCompile(`(?m)^(version|appVersion): .*$`)
)

// module is what `go mod download` says of one.
type module struct{ Dir, Version string }

// karpenterModule finds the module of a release's version in Go's cache, or has the go command put it there.
func (s *Supplier) karpenterModule(ctx context.Context, r release) (m module, found bool) {
	name := path.Base(r.Chart)
	if !s.FromModules || name != "karpenter" && name != "karpenter-crd" || !karpenterRelease.MatchString(r.Version) {
		return m, false
	}
	var output strings.Builder
	cmd := exec.Command("go", "mod", "download", "-json", karpenterPath+"@v"+r.Version)
	cmd.Dir, cmd.Env, cmd.Stdout = os.TempDir(), append(os.Environ(), "GOWORK=off", "GOTOOLCHAIN=local"), &output
	_ = process.Run(ctx, cmd) // without the module a placeholder stands in, and the report says so
	return m, json.Unmarshal([]byte(output.String()), &m) == nil && m.Dir != ""
}

// supply makes the chart as it is published: with its version, which is set after the tag, and with the files that are links in git.
func (m module) supply(ownDir string, r release) (Supply, error) {
	name := path.Base(r.Chart)
	dir := filepath.Join(ownDir, name)
	err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(filepath.Join(m.Dir, "charts", name))))
	if name == "karpenter" {
		definitions := filepath.Join(dir, "crds")
		err = errors.Join(err, os.RemoveAll(definitions), os.CopyFS(definitions, os.DirFS(filepath.Join(m.Dir, "pkg", "apis", "crds"))))
	}
	file := filepath.Join(dir, "Chart.yaml")
	text, readErr := os.ReadFile(file)
	err = errors.Join(err, readErr, os.WriteFile(file, chartVersions.ReplaceAll(text, []byte("$1: "+r.Version)), 0o644))
	return Supply{Rendered: true, Origin: "the Go module " + karpenterPath + "@" + m.Version, path: dir}, err
}
