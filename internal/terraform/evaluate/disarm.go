package evaluate

import (
	"slices"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// disarm takes from the copy whatever the engine would do by itself, since the stand-ins answer only for providers.
// It takes out the code's own assertions too, which made-up values would fail.
func (s *session) disarm(code *rootmodule.Copy, scratch string) error {
	if err := s.redirectRemoteState(code, scratch); err != nil {
		return err
	}
	for _, folder := range code.Folders {
		for _, file := range folder.Files() {
			file.Remove("import", "removed", "check", "action")
		}
		for _, settings := range folder.Blocks("terraform", 0) {
			settings.Remove("backend", "cloud", "state_store", "provider_meta")
		}
		for _, resource := range slices.Concat(folder.Blocks("resource", 2), folder.Blocks("data", 2), folder.Blocks("ephemeral", 2)) {
			resource.Remove("provisioner", "connection")
			for _, lifecycle := range resource.Blocks("lifecycle", 0) {
				lifecycle.Remove("precondition", "postcondition", "action_trigger")
			}
		}
		for _, output := range folder.Blocks("output", 1) {
			output.Remove("precondition")
		}
		for _, variable := range folder.Blocks("variable", 1) {
			if folder != code.Root.Folder {
				variable.Remove("validation")
			}
		}
	}
	return code.Save()
}
