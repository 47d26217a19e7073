package isolate

import "github.com/drydock/drydock/internal/terraform/rootmodule"

// protections are the arguments with which AWS is told to refuse a deletion.
var protections = []string{"deletion_protection", "deletion_protection_enabled", "enable_deletion_protection", "disable_api_termination"}

// Unprotect lifts what is meant to stop a destroy, so that the destroy can be rehearsed.
func Unprotect(c *rootmodule.Copy) error {
	for _, folder := range c.Folders {
		for _, resource := range folder.Blocks("resource", 2) {
			resource.Remove(protections...)
			for _, lifecycle := range resource.Blocks("lifecycle", 0) {
				lifecycle.Remove("prevent_destroy")
			}
		}
	}
	return c.Save()
}
