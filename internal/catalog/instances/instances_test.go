package instances

import (
	"slices"
	"strings"
	"testing"
)

func TestKnownTypes(t *testing.T) {
	for name, want := range map[string]Facts{
		"m7i.large":     {"x86_64", 2, 8192, "", 0, 0, 1, 29, 10},
		"m7g.large":     {"arm64", 2, 8192, "", 0, 0, 1, 29, 10},
		"t3.small":      {"x86_64", 2, 2048, "", 0, 0, 1, 11, 4},
		"g6e.12xlarge":  {"x86_64", 48, 393216, "nvidia", 4, 1, 1, 292, 30},
		"g6f.large":     {"x86_64", 2, 8192, "nvidia", 1, 0, 1, 20, 10},
		"p5.48xlarge":   {"x86_64", 192, 2097152, "nvidia", 8, 32, 32, 100, 50},
		"trn1.32xlarge": {"x86_64", 128, 524288, "neuron", 16, 8, 8, 247, 50},
		"inf2.xlarge":   {"x86_64", 4, 16384, "neuron", 1, 0, 1, 58, 15},
		"g5g.xlarge":    {"arm64", 4, 8192, "nvidia", 1, 0, 1, 58, 15},
		"g4ad.xlarge":   {"x86_64", 4, 16384, "other", 1, 0, 1, 8, 4},
	} {
		if got, ok := Lookup(name); !ok || got != want {
			t.Errorf("Lookup(%q) = %+v, %t; want %+v", name, got, ok, want)
		}
	}
}

func TestUnknownTypes(t *testing.T) {
	for _, name := range []string{"", "name", "m7i.huge", "mac1.metal", "mac2.metal"} {
		if got, ok := Lookup(name); ok {
			t.Errorf("Lookup(%q) = %+v; want no facts", name, got)
		}
	}
}

func TestEveryRowIsReadAndSound(t *testing.T) {
	const headingLines = 2
	names := Names()
	if count := strings.Count(csv, "\n") - headingLines; len(names) != count || !slices.IsSorted(names) {
		t.Errorf("Names() has %d types, sorted: %t; want all %d, sorted", len(names), slices.IsSorted(names), count)
	}
	for _, name := range names {
		f, read := Lookup(name)
		neuron := strings.HasPrefix(name, "inf") || strings.HasPrefix(name, "trn")
		if !read || !slices.Contains([]string{"x86_64", "arm64"}, f.Architecture) ||
			f.VCPUs < 1 || f.MemoryMiB < 1 || f.MaxPods < 3 || f.NetworkCards < max(f.EFAInterfaces, 1) ||
			(f.Accelerator == "") != (f.Accelerators == 0) || (f.Accelerator == "neuron") != neuron {
			t.Errorf("%s has unsound facts: %+v", name, f)
		}
	}
}
