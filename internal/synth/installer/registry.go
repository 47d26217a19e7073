package installer

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
)

// resolver takes the options as they are found by reflection, each add-on's of its own type.
type resolver func(options any, d addon.Descriptor, p Platform) AddOn

type entry struct {
	addon.Descriptor
	resolve resolver
}

var (
	byPath        = map[string]entry{}
	otherEksAddon resolver
)

func untyped[O any](resolve func(O, addon.Descriptor, Platform) AddOn) resolver {
	return func(options any, d addon.Descriptor, p Platform) AddOn { return resolve(options.(O), d, p) }
}

// Register makes an add-on known, from an init function. O is the type of the options at its Path.
func Register[O any](d addon.Descriptor, resolve func(O, addon.Descriptor, Platform) AddOn) {
	if _, taken := byPath[d.Path.String()]; taken {
		panic("two add-ons are registered at " + d.Path.String())
	}
	byPath[d.Path.String()] = entry{d, untyped(resolve)}
}

// RegisterDefault serves the entries of addons.eks that have no descriptor.
func RegisterDefault[O any](resolve func(O, addon.Descriptor, Platform) AddOn) {
	otherEksAddon = untyped(resolve)
}

// Descriptors returns those that are registered, sorted by Path.
func Descriptors() []addon.Descriptor {
	var all []addon.Descriptor
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		all = append(all, byPath[path].Descriptor)
	}
	return all
}

// Resolve completes the add-on whose options stand at a path.
func Resolve(path fault.Path, options any, p Platform) AddOn {
	e, known := byPath[path.String()]
	if !known {
		e.Descriptor, _ = addon.ByEksName(path[len(path)-1]) // which may have a section of its own too
		e.Path, e.EksName, e.resolve = path, path[len(path)-1], otherEksAddon
	}
	return e.resolve(options, e.Descriptor, p)
}
