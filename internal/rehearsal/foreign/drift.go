package foreign

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// Unsettled describes each change in a plan that was made right after the apply.
func (r *Root) Unsettled(plan *tfjson.Plan) (problems Problems) {
	for _, planned := range plan.ResourceChanges {
		actions := planned.Change.Actions
		if planned.Mode != tfjson.ManagedResourceMode || actions.NoOp() {
			continue
		}
		verb := string(actions[0])
		if actions.Replace() {
			verb = "replace"
		}
		cause := fmt.Sprintf("a second plan would %s it", verb)
		if changed := changedArguments(planned.Change); len(changed) > 0 {
			cause += ", for " + strings.Join(changed, ", ")
		}
		p := r.Blame(planned.Address, cause)
		p.Remedy = "look for a value that differs at each run, or for two resources that manage the same setting; or list it in ignore_changes"
		if p.Gap = strings.HasPrefix(planned.Type, "aws_") && !unjudged.Judges(planned.Type); p.Gap {
			p.Remedy = "the emulator may not keep this setting as AWS does; if its value is the same at each run, nothing need change"
		}
		problems = append(problems, p)
	}
	return problems
}

// changedArguments gives no values, which may be secrets.
func changedArguments(change *tfjson.Change) (names []string) {
	before, _ := change.Before.(map[string]any)
	after, _ := change.After.(map[string]any)
	if before == nil || after == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if !reflect.DeepEqual(before[name], after[name]) {
			names = append(names, name)
		}
	}
	return names
}
