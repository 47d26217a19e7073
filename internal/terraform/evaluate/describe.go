package evaluate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// importedBy returns the resources that import blocks say exist already.
func importedBy(code *rootmodule.Copy) (resources []string) {
	for _, block := range code.Root.Folder.Blocks("import", 0) {
		resources = append(resources, bareNames(block.Attribute("to").Source())...)
	}
	return resources
}

// describe adds what only the code tells of an instance: its place and its lifecycle.
func describe(instance *tfmodel.Instance, code *rootmodule.Copy, imported []string) {
	location, found := locate(code, instance)
	if !found {
		return
	}
	instance.Imported = instance.Imported || slices.Contains(imported, withoutKeys(instance.Address))
	// A module that the engine has fetched is not the user's to edit.
	for _, place := range append(location.Calls, location.Place) {
		if !strings.Contains(filepath.ToSlash(place.File), ".terraform/modules/") {
			instance.File, instance.Line = filepath.ToSlash(place.File), place.Line
		}
	}
	if len(location.Calls) > 0 && (location.Calls[0].Line != instance.Line || filepath.ToSlash(location.Calls[0].File) != instance.File) {
		instance.CalledFrom = location.Calls[0].String()
	}
	for _, lifecycle := range location.Block.Blocks("lifecycle", 0) {
		instance.Ignored = bareNames(lifecycle.Attribute("ignore_changes").Source())
	}
}

func locate(code *rootmodule.Copy, instance *tfmodel.Instance) (rootmodule.Location, bool) {
	if instance.Type != tfmodel.Provider {
		return code.Locate(instance.Address)
	}
	module := code.Root
	var calls []rootmodule.Place
	for _, name := range rootmodule.ParseAddress(strings.TrimSuffix(instance.Address, "provider."+instance.Name) + "a.b").Modules {
		if module = module.Child(name); module == nil {
			return rootmodule.Location{}, false
		}
		calls = append(calls, module.Call)
	}
	for _, block := range module.Folder.Blocks("provider", 1) {
		if alias, _ := block.Attribute("alias").Text(); strings.TrimSuffix(block.Labels[0]+"."+alias, ".") == instance.Name {
			return rootmodule.Location{Place: block.Place, Calls: calls, Block: block}, true
		}
	}
	return rootmodule.Location{}, false
}

// bareNames returns the references in the source of a reference, or of a list of them, less their keys.
func bareNames(source string) []string {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "["), "[each.key]", "")
	return strings.FieldsFunc(withoutKeys(source), func(r rune) bool { return strings.ContainsRune(`[](), "${}`, r) })
}
