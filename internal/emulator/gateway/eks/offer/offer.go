// Package offer holds what EKS has said of its own and its community's add-ons: their versions, the clusters that each is
// for, and the keys and types of its values. The facts have a date, so what they lack may yet exist.
package offer

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"
)

//go:embed offer.json
var tableJSON []byte

// Table is the generated file.
type Table struct {
	Generator, Source, Date string
	Addons                  []Addon
	// Shapes refer to one another by index. The first takes any value.
	Shapes []Shape
}

// Addon has its versions newest first.
type Addon struct {
	Name, Namespace string
	Versions        []Version
}

// Version is one of an add-on.
type Version struct {
	Name string
	// Minors are the Kubernetes versions for which it is offered, as the 36 of 1.36.
	Minors     []int
	DefaultFor []int `json:",omitempty"`
	// Values is the index of its values' shape, or 0 if that is not known.
	Values int `json:",omitempty"`
}

// Known returns the table.
var Known = sync.OnceValue(func() (table Table) {
	if err := json.Unmarshal(tableJSON, &table); err != nil {
		panic(err) // it is generated
	}
	return table
})

// Find returns an Addon with no versions for one that is not known.
func Find(name string) (Addon, bool) {
	addons := Known().Addons
	if i := slices.IndexFunc(addons, func(a Addon) bool { return a.Name == name }); i >= 0 {
		return addons[i], true
	}
	return Addon{Name: name}, false
}

// Version finds one by its name.
func (a Addon) Version(name string) (Version, bool) {
	if i := slices.IndexFunc(a.Versions, func(v Version) bool { return v.Name == name }); i >= 0 {
		return a.Versions[i], true
	}
	return Version{Name: name}, false
}

// Covers reports whether the table tells of the add-on on a Kubernetes version.
func (a Addon) Covers(minor int) bool {
	return slices.ContainsFunc(a.Versions, func(v Version) bool { return slices.Contains(v.DefaultFor, minor) })
}
