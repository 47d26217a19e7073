package plan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// digestOf covers every action and every value that changes, those that no summary shows too.
// Values that stay are left out, since an autoscaler moves some of them all day.
func digestOf(full *tfjson.Plan) string {
	changes := map[string]*tfjson.Change{}
	for name, output := range full.OutputChanges {
		changes["output."+name] = output
	}
	for _, resource := range full.ResourceChanges {
		if resource.Mode == tfjson.ManagedResourceMode && resource.Change != nil && !isKubeconfig(resource) {
			changes[resource.Address+" "+resource.DeposedKey] = resource.Change
		}
	}
	digest := sha256.New()
	for _, address := range slices.Sorted(maps.Keys(changes)) {
		change := changes[address]
		if change.Actions.NoOp() && change.Importing == nil {
			continue
		}
		fmt.Fprintf(digest, "%q %q %t\n", address, change.Actions, change.Importing != nil)
		before, after := flatten(change.Before), flatten(change.After)
		for _, name := range differing(before, after) {
			if change.After != nil && after[name] == "" && within(name, marked(change.AfterUnknown)) || change.After == nil && name != "id" {
				continue // what is computed anew, or goes with the resource, is no part of the review
			}
			fmt.Fprintf(digest, "%q %q %q\n", name, before[name], after[name])
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func differing(before, after map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return before[name] == after[name] })
}
