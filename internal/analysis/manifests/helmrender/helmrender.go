// Package helmrender renders a chart with the Helm that the Terraform provider has, and reads its objects.
// Importing it sets manifests.Render.
package helmrender

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/manifests"
)

func init() { manifests.Render = render }

// reading is one release on its way through Helm.
type reading struct {
	manifests.Release
	manifests.Rendered
	// doubtful says that the real install may render something else.
	doubtful bool
}

func render(release manifests.Release) manifests.Rendered {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard) // Helm logs its own doubts there
	r := &reading{Release: release, Rendered: manifests.Rendered{Custom: map[string]string{}, Claims: map[string]*string{}}}
	loaded, err := loader.Load(release.Chart)
	if err != nil {
		r.Templates.Add(nil, "", "cannot be loaded: "+oneLine(err), "correct the chart; `helm lint` shows the same")
		return r.Rendered
	}
	r.doubtful = release.Guessed || mentions(loaded, "lookup ") || mentions(loaded, "APIVersions")
	r.APIs = manifests.CheckRange(loaded.Metadata.KubeVersion, release.Minor)
	if !r.hasDependencies(loaded) {
		return r.Rendered
	}
	files, err := r.execute(loaded)
	if err != nil {
		r.Templates = append(r.Templates, fault.Fault{Problem: "does not render: " + oneLine(err), Remedy: "correct the values or the template", Warning: r.doubtful})
		return r.Rendered
	}
	for _, definition := range loaded.CRDObjects() {
		files[definition.Filename] = string(definition.File.Data)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Base(name) != "NOTES.txt" {
			r.readFile(name, files[name])
		}
	}
	return r.Rendered
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func (r *reading) hasDependencies(c *chart.Chart) bool {
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(d *chart.Chart) bool { return d.Name() == wanted.Name }) {
			r.Templates.Add(fault.At("dependencies"), wanted.Name, "is not in the chart's charts folder", "run `helm dependency build` there")
		}
	}
	return len(r.Templates) == 0
}

func (r *reading) execute(c *chart.Chart) (map[string]string, error) {
	values := map[string]any{}
	for _, document := range slices.Backward(r.Values) {
		values = chartutil.MergeTables(values, document)
	}
	r.checkValuesAreRead(c, values)
	if err := chartutil.ProcessDependenciesWithMerge(c, values); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartutil.KubeVersion{Version: manifests.ServerVersion(r.Minor), Major: "1", Minor: strconv.Itoa(r.Minor)}
	capabilities.APIVersions = servedAPIs(r.Minor)
	scope, err := chartutil.ToRenderValues(c, values, chartutil.ReleaseOptions{Name: r.Name, Namespace: r.Namespace, Revision: 1, IsInstall: true}, capabilities)
	if err != nil {
		return nil, err
	}
	return engine.Render(c, scope)
}

// mentions reports whether any template of a chart or its subcharts holds a text.
func mentions(c *chart.Chart, text string) bool {
	return slices.ContainsFunc(c.Templates, func(f *chart.File) bool { return bytes.Contains(f.Data, []byte(text)) }) ||
		slices.ContainsFunc(c.Dependencies(), func(d *chart.Chart) bool { return mentions(d, text) })
}

// checkValuesAreRead doubts a top-level key that the chart names nowhere, unless it hands on all its values at once.
func (r *reading) checkValuesAreRead(c *chart.Chart, values map[string]any) {
	if mentions(c, ".Values ") || mentions(c, ".Values)") || mentions(c, ".Values}") {
		return
	}
	known := slices.Sorted(maps.Keys(c.Values))
	metadata := fmt.Sprint(c.Values)
	for _, d := range c.Metadata.Dependencies {
		metadata += fmt.Sprint(*d)
	}
	for _, d := range c.Dependencies() {
		metadata += " " + d.Name()
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if key != "global" && !strings.Contains(metadata, key) && !mentions(c, key) {
			remedy := didYouMean(key, known)
			if key == "serviceAccount" {
				remedy = "pods get an identity's role only through serviceAccountName: set that from this value, or say in serviceAccountPath where the chart reads it"
			}
			r.Templates.Warn(fault.At("values", key), "", "is read by no template of the chart", remedy)
		}
	}
}
