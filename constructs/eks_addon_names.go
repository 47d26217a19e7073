package constructs

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
)

// checkAddonName refuses only a known name that lacks its prefix. Any other may
// be newer than the list, or from the Marketplace, whose names hold a _.
func checkAddonName(faults *fault.List, name string) {
	check.Name.Require(faults, nil, name)
	if slices.Contains(upstream.AddonNames(), name) || !check.Name.Matches(name) {
		return
	}
	if meant, found := eksfacts.PrefixedAddon(name); found {
		faults.Add(nil, name, "is not the name of an EKS add-on", "did you mean "+meant+"?")
		return
	}
	const problem, remedy = "is no add-on that Drydock knows", "check the name with `aws eks describe-addon-versions`"
	if closest, ok := suggest.Closest(name, upstream.AddonNames()); ok {
		faults.Warn(nil, name, problem, "did you mean "+closest+"? Otherwise "+remedy)
	} else if !strings.Contains(name, "_") {
		faults.Warn(nil, name, problem, remedy)
	}
}
