package charts

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/customkinds"
)

// standIns holds, by chart, a template of the pods and webhooks that other releases depend on.
//
//go:embed standins
var standIns embed.FS

// standInFor returns nothing for a chart that has none. Many charts are named gateway.
func standInFor(r release) []byte {
	name := path.Base(r.Chart)
	if name == "gateway" && !strings.Contains(r.Name+r.Repository+r.Chart, "istio") {
		return nil
	}
	template, _ := standIns.ReadFile("standins/" + name + ".yaml")
	return template
}

// keepKinds are the charts whose definitions are in their crds folder, and outlive them.
var keepKinds = []string{"karpenter", "kube-prometheus-stack"}

var firstVersion = regexp.MustCompile(`(v?\d+)(\.\d+)?(\.\d+[\w.+-]*)?`)

// lowestVersion returns a version as it is, and the first that a constraint such as "~> 1.2" names.
func lowestVersion(wanted string) string {
	parts := firstVersion.FindStringSubmatch(wanted)
	if parts == nil {
		return "0.0.0"
	}
	return parts[1] + cmp.Or(parts[2], ".0") + cmp.Or(parts[3], ".0")
}

// writePlaceholder writes a chart that installs nothing but its stand-in and its kinds, with no schema.
func writePlaceholder(dir string, r release, guessed []customkinds.Kind) error {
	name := path.Base(r.Chart)
	templated, kept := customkinds.Of(name), guessed
	if slices.Contains(keepKinds, name) {
		templated, kept = nil, slices.Concat(templated, guessed)
	}
	files := map[string][]byte{
		"Chart.yaml":             fmt.Appendf(nil, "apiVersion: v2\nname: %q\nversion: %q\n", name, lowestVersion(r.Version)),
		"templates/standin.yaml": standInFor(r),
	}
	// Helm passes over what is in crds if it exists, so several charts may bring the same kind there.
	for folder, kinds := range map[string][]customkinds.Kind{"templates": templated, "crds": kept} {
		for _, kind := range kinds {
			files[folder+"/"+kind.Plural()+"."+kind.Group+".yaml"] = []byte(kind.Definition())
		}
	}
	var errs []error
	for file, content := range files {
		file = filepath.Join(dir, file)
		errs = append(errs, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644))
	}
	return errors.Join(errs...)
}
