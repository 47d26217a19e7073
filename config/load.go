package config

import (
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/chartdir"
	"github.com/drydock/drydock/internal/input/yamlfile"
)

// Load reads and validates a configuration, without starting Node. It returns
// every fault with its place in the file; the platform is nil unless all of
// them are warnings. Its entries are under their real names, those in `renamedFrom`.
func Load(path string) (*Platform, fault.List) {
	platform, document, faults := yamlfile.Read[Platform](path)
	if document == nil {
		return nil, faults
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, fault.List{{File: path, Problem: "is in a folder that cannot be found (" + err.Error() + ")", Remedy: "give its full path"}}
	}
	platform.Dir, platform.document = dir, document
	asWritten := platform.resolvePaths()
	var ofImports fault.List
	if platform.Imports != "" {
		ofImports = platform.readImports(platform.Imports)
	}
	explainNamespaceRenames(faults)
	faults = append(document.Locate(slices.Concat(faults, platform.checkBlanks(document), platform.Validate())), ofImports...)
	for i, f := range faults {
		if written, resolved := asWritten[f.Value]; resolved {
			faults[i].Value = written
		}
	}
	if faults.Err() != nil {
		return nil, faults
	}
	renamed, _ := platform.resolveRenames()
	return renamed, faults
}

// resolvePaths makes paths absolute, and returns how each was written.
func (p *Platform) resolvePaths() map[string]string {
	asWritten := map[string]string{}
	resolve := func(path *string) {
		if written := *path; written != "" && !filepath.IsAbs(written) {
			*path = filepath.Join(p.Dir, written)
			asWritten[*path] = written
		}
	}
	resolve(&p.Imports)
	resolve(&p.CaBundle)
	for name, chart := range p.Charts {
		if chartdir.IsLocal(chart.Chart) {
			resolve(&chart.Chart)
			p.Charts[name] = chart
		}
	}
	if p.HyperPod != nil {
		resolve(&p.HyperPod.OnCreate)
		resolve(&p.HyperPod.Chart.Path)
	}
	if p.Nomad != nil {
		for i := range p.Nomad.Jobs {
			resolve(&p.Nomad.Jobs[i])
		}
	}
	return asWritten
}
