package plan

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// undoesDrift reports whether a change only makes again what was deleted by hand, or sets back values that were changed by hand.
// The engine's own list of drift also has every computed value that has moved, so it alone says little.
func undoesDrift(resource *tfjson.ResourceChange, change Change, drift []*tfjson.ResourceChange) bool {
	i := slices.IndexFunc(drift, func(drifted *tfjson.ResourceChange) bool { return drifted.Address == resource.Address })
	if i < 0 || drift[i].Change == nil {
		return false
	}
	if drift[i].Change.Actions.Delete() {
		return change.Action == Create
	}
	saved, wanted := flatten(drift[i].Change.Before), flatten(resource.Change.After)
	return len(change.Attributes) > 0 && !slices.ContainsFunc(change.Attributes, func(a Attribute) bool { return saved[a.Name] != wanted[a.Name] })
}
