package fetch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/gatewayapi"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// Source is a chart that is made from a folder in a git repository.
type Source struct {
	// Chart is its name, and Release that of its release in Stack.
	Chart, Release, Stack string
	Repository, Commit    string
	// Folder is where the stacks expect it.
	Folder string

	// title and remedy are for people.
	title, remedy string
	path          string
	// toChart, if set, makes a chart of a folder that is none, and returns the chart's folder.
	toChart func(dir string) (string, error)
}

// Sources lists what the platform expects under chartsDir.
func Sources(p *config.Platform, chartsDir string) (sources []Source) {
	if p.HyperPod != nil && p.HyperPod.Chart.Path == "" {
		chart := p.HyperPod.Chart.WithDefaults()
		sources = append(sources, Source{
			Chart: hyperpod.ChartName, Release: hyperpod.Release, Stack: stackgraph.HyperPod, Repository: chart.Repository, Commit: chart.Commit,
			Folder: filepath.Join(chartsDir, hyperpod.ChartFolder(chart.Commit)), path: hyperpod.ChartPath, title: "HyperPod's chart",
			remedy: "Check hyperpod.chart.repository and commit, or set hyperpod.chart.path to a copy of " + hyperpod.ChartPath,
		})
	}
	if p.Addons.GatewayAPI != nil {
		options := p.Addons.GatewayAPI.WithDefaults()
		sources = append(sources, Source{
			Chart: gatewayapi.Chart, Release: gatewayapi.Chart, Stack: stackgraph.Addons, Repository: options.Repository, Commit: options.Commit,
			Folder: filepath.Join(chartsDir, gatewayapi.Folder(options.Commit)), path: gatewayapi.Path, title: "the Gateway API's definitions",
			remedy: "Check addons.gatewayApi.repository and commit", toChart: wrapDefinitions,
		})
	}
	return sources
}

// wrapDefinitions makes a chart that gives out a folder's files as they are. In its crds folder, Helm would never upgrade them.
func wrapDefinitions(dir string) (string, error) {
	chart := dir + ".chart"
	const template = `{{- range $name, $_ := .Files.Glob "objects/*.yaml" }}` + "\n---\n{{ $.Files.Get $name }}\n{{- end }}\n"
	return chart, errors.Join(
		os.MkdirAll(filepath.Join(chart, "templates"), 0o755),
		os.Rename(dir, filepath.Join(chart, "objects")),
		os.WriteFile(filepath.Join(chart, "templates", "objects.yaml"), []byte(template), 0o644),
		os.WriteFile(filepath.Join(chart, "Chart.yaml"), fmt.Appendf(nil, "apiVersion: v2\nname: %s\nversion: 1.0.0\n", gatewayapi.Chart), 0o644),
	)
}
