// Package architecture_test keeps apart the parts that check each other.
package architecture_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/drydock/drydock/"

// dependencies lists the packages of this module that those of a pattern link, themselves too.
func dependencies(t *testing.T, pattern string) (own []string) {
	t.Helper()
	listed, err := exec.Command("go", "list", "-deps", module+pattern).Output()
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	for _, path := range strings.Fields(string(listed)) {
		if inside, ours := strings.CutPrefix(path, module); ours {
			own = append(own, inside)
		}
	}
	if len(own) == 0 {
		t.Fatalf("%s matches no package", pattern)
	}
	return own
}

func TestIndependence(t *testing.T) {
	// What writes the output. A judge that shared it would agree with it by construction.
	writers := []string{"constructs", "stacks", "config", "internal/platform", "internal/providers", "internal/catalog/nodeos"}
	// Preflight reads the facts of add-ons, so that each stands once. The emulator keeps its own, and so checks them.
	facts := []string{"internal/catalog/addon", "internal/catalog/hyperpod"}
	for pattern, forbidden := range map[string][]string{
		"preflight":              append([]string{"internal/emulator", "internal/rehearsal", "internal/ops"}, writers...),
		"internal/analysis/...":  append([]string{"internal/emulator", "internal/rehearsal", "internal/ops"}, writers...),
		"internal/emulator/...":  slices.Concat([]string{"preflight", "internal/analysis", "internal/synth", "internal/rehearsal", "internal/ops"}, writers, facts),
		"constructs":             {"preflight", "stacks", "config", "internal/analysis", "internal/emulator", "internal/ops"},
		"internal/terraform/...": slices.Concat([]string{"preflight", "internal/emulator", "internal/ops"}, writers, facts),
	} {
		for _, linked := range dependencies(t, pattern) {
			if slices.ContainsFunc(forbidden, func(folder string) bool { return linked == folder || strings.HasPrefix(linked, folder+"/") }) {
				t.Errorf("%s links %s", pattern, linked)
			}
		}
	}
}
