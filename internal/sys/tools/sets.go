package tools

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
)

// Set is some tools, in the order in which they are installed.
type Set []tool

// The sets that users name, in `drydock tools`.
var (
	Deploy   = slices.Concat(Set{pinnedNode, terraform, openTofu, awsCLI, cdktfCLI}, providers)
	Rehearse = slices.Concat(Servers, Helm)
	Nomad    = Set{nomad, jq}
	Traefik  = Set{traefik}
	Lint     = slices.Concat(linters, Set{jq})
	Scan     = scanners
	Compat   = slices.Concat(Set{pinnedNode, cdktnCLI, terraform}, archivedProviders)
)

// The smaller sets that commands ask for, so that none waits for what it does not run.
var (
	Node    = Set{anyNode}
	Servers = Set{kubernetesServers, etcd, kubectl, moto, awsCLI}
	Helm    = Set{helm}
)

// EngineName returns the engine that TERRAFORM_BINARY_NAME chooses, as the cdktf CLI would.
func EngineName() string { return cmp.Or(os.Getenv("TERRAFORM_BINARY_NAME"), "terraform") }

// Engine holds the chosen engine, or nothing if that is a program of the user's own.
func Engine() Set { return map[string]Set{"terraform": {terraform}, "tofu": {openTofu}}[EngineName()] }

// Apply is what Drydock needs to plan or apply its stacks.
func Apply() Set { return slices.Concat(Node, Engine(), providers, Set{awsCLI}) }

var named = map[string]Set{"deploy": Deploy, "rehearse": Rehearse, "nomad": Nomad, "traefik": Traefik, "lint": Lint, "scan": Scan, "compat": Compat}

// Names lists the sets that users name.
func Names() []string { return slices.Sorted(maps.Keys(named)) }

// ParseSets reads the names of sets.
func ParseSets(names []string) ([]Set, error) {
	sets := make([]Set, len(names))
	for i, name := range names {
		if sets[i] = named[name]; sets[i] == nil {
			return nil, fmt.Errorf("there is no tool set %q; choose from %v", name, Names())
		}
	}
	return sets, nil
}
