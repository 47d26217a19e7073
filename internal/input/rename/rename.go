// Package rename resolves `renamedFrom`: an entry that has it is built under its old key.
package rename

import (
	"cmp"
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
)

// Key is the key in a configuration.
const Key = "renamedFrom"

// Resolve returns the entries under their real names, with nothing left to resolve, and maps the old
// keys to the new. from points at an entry's old key. If two entries would share a name, none moves.
func Resolve[T any](entries map[string]T, from func(*T) *string) (resolved map[string]T, newKeys map[string]string, faults fault.List) {
	if entries == nil {
		return nil, nil, nil
	}
	holders, cleared := map[string]string{}, map[string]T{}
	var renamed []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[key]
		if cmp.Or(*from(&entry), key) == key {
			holders[key] = key
		} else {
			renamed = append(renamed, key)
		}
		*from(&entry) = ""
		cleared[key] = entry
	}
	newKeys = map[string]string{}
	for _, key := range renamed {
		old := *from(new(entries[key]))
		if holder, taken := holders[old]; taken {
			faults.Add(fault.At(key, Key), old, "is still the real name of the entry "+holder, "give that entry another name, or remove "+Key+" to make a new one")
		} else {
			holders[old], newKeys[old] = key, key
		}
	}
	if len(faults) > 0 {
		return cleared, nil, faults
	}
	resolved = make(map[string]T, len(entries))
	for name, key := range holders {
		resolved[name] = cleared[key]
	}
	return resolved, newKeys, nil
}

// Entries is Resolve for entries that have been checked.
func Entries[T any](entries map[string]T, from func(*T) *string) map[string]T {
	resolved, _, _ := Resolve(entries, from)
	return resolved
}

// Checked is Resolve that records its faults under path.
func Checked[T any](faults *fault.List, path fault.Path, entries map[string]T, from func(*T) *string) map[string]T {
	resolved, _, collisions := Resolve(entries, from)
	faults.Nest(path, collisions)
	return resolved
}
