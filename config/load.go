package config

import (
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/fault"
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
	var ofImports fault.List
	if platform.Imports != "" {
		ofImports = platform.readImports(platform.Imports)
	}
	explainNamespaceRenames(faults)
	faults = append(document.Locate(slices.Concat(faults, platform.checkBlanks(document), platform.Validate())), ofImports...)
	if faults.Err() != nil {
		return nil, faults
	}
	renamed, _ := platform.resolveRenames()
	return renamed, faults
}
