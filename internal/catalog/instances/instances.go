// Package instances knows the EC2 instance types, so that an image and a pod
// limit can be chosen without asking AWS. The table is remade by ./generate.
package instances

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Facts describes an instance type.
type Facts struct {
	// Architecture is "x86_64" or "arm64".
	Architecture     string
	VCPUs, MemoryMiB int
	// Accelerator is "nvidia", "neuron", "other", or empty for none.
	Accelerator string
	// Accelerators counts the devices. A fraction of a GPU counts as one.
	Accelerators int
	// EFAInterfaces is 0 for a type without EFA.
	EFAInterfaces int
	NetworkCards  int
	// MaxPods is how many pods the VPC CNI can address without prefix delegation.
	MaxPods int
	// AddressesPerInterface is how many IPv4 addresses one interface can hold.
	AddressesPerInterface int
}

//go:embed instances.csv
var csv string

// rows holds each type's line, which is read only when it is asked for.
var rows = sync.OnceValue(func() map[string]string {
	const headingLines = 2
	byName := map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(csv), "\n")[headingLines:] {
		name, row, _ := strings.Cut(line, ",")
		byName[name] = row
	}
	return byName
})

// Lookup returns the facts of an instance type such as "m7i.large".
func Lookup(instanceType string) (Facts, bool) {
	var f Facts
	_, err := fmt.Sscan(strings.ReplaceAll(rows()[instanceType], ",", " "),
		&f.Architecture, &f.VCPUs, &f.MemoryMiB, &f.Accelerator, &f.Accelerators, &f.EFAInterfaces, &f.NetworkCards, &f.MaxPods, &f.AddressesPerInterface)
	if f.Accelerator == "none" {
		f.Accelerator = ""
	}
	return f, err == nil
}

// Names returns the known instance types, sorted.
func Names() []string { return slices.Sorted(maps.Keys(rows())) }
