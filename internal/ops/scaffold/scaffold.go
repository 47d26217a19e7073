// Package scaffold writes a new project for `drydock init`.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/schema"
)

//go:embed templates
var templates embed.FS

// Kinds lists the projects on offer. The first is the default.
func Kinds() []string { return []string{"eks", "self-managed", "istio", "hyperpod", "nomad"} }

// Project is what `drydock init` is asked for.
type Project struct {
	Kind, Name, Region string
	// Allow is the range that may reach the Kubernetes API. Default: a placeholder.
	Allow string
}

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

// NameFor makes a platform's name from its folder's.
func NameFor(dir string) string {
	name := strings.Trim(notInAName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	if name = strings.TrimRight(name[:min(len(name), 24)], "-"); check.Name.Matches(name) {
		return name
	}
	return "platform"
}

func (p Project) validate() error {
	var faults fault.List
	check.OneOf(&faults, fault.At("kind"), p.Kind, Kinds()...)
	check.Name.Require(&faults, fault.At("--name"), p.Name)
	check.Region.Require(&faults, fault.At("--region"), p.Region)
	check.Cidr(&faults, fault.At("--allow"), p.Allow)
	return faults.Err()
}

// Write creates the project's files in dir, and returns their names. If any exists it writes none,
// except that it adds its lines to a .gitignore.
func (p Project) Write(dir string) ([]string, error) {
	if err := p.validate(); err != nil {
		return nil, err
	}
	p.Allow = cmp.Or(p.Allow, check.PlaceholderCidr)
	parsed, err := template.New("").Funcs(template.FuncMap{"quote": strconv.Quote, "join": strings.Join}).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{schema.File: schema.JSON()}
	for name, source := range map[string]string{"drydock.yaml": p.Kind + ".yaml.tmpl", "cdktf.json": "cdktf.json.tmpl", ".gitignore": "gitignore.tmpl"} {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, source, p); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); name != ".gitignore" && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s exists, and init overwrites nothing; run it in an empty folder, or move the file away", name)
		}
	}
	if old, err := os.ReadFile(filepath.Join(dir, ".gitignore")); err == nil {
		files[".gitignore"] = slices.Concat(old, []byte("\n"), files[".gitignore"])
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), files[name], 0o644); err != nil {
			return nil, fmt.Errorf("cannot write the project: %w; run init in a folder you can write to", err)
		}
	}
	return names, nil
}
