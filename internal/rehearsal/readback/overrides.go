package readback

import (
	"strings"

	"github.com/drydock/drydock/config"
)

// overridden reports whether an override may have changed what the configuration's own keys say of a stack.
func overridden(p *config.Platform, stack string) bool {
	for _, override := range p.Overrides {
		if first, _, _ := strings.Cut(strings.Trim(override.Path, "/"), "/"); first == stack || first == "." {
			return true
		}
	}
	return false
}
