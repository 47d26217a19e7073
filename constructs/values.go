package constructs

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/drydock/drydock/fault"
)

// Values are the free-form settings of a chart or an add-on: whatever
// encoding/json can write. Strings in them may hold tokens.
type Values map[string]any

func (v Values) check(faults *fault.List) {
	if _, err := json.Marshal(v); err != nil {
		faults.Add(fault.At("values"), "", "cannot be written out ("+err.Error()+")", "use only text, finite numbers, booleans, lists and maps")
	}
}

// with returns v overlaid as Helm would: maps merge, and anything else replaces.
func (v Values) with(overlay Values) Values {
	merged := Values{}
	maps.Copy(merged, v)
	for key, value := range overlay {
		below, belowIsMap := asValues(merged[key])
		above, aboveIsMap := asValues(value)
		if belowIsMap && aboveIsMap {
			value = below.with(above)
		}
		merged[key] = value
	}
	return merged
}

// valuesAt returns values that hold value at a dotted path.
func valuesAt[T string | Values | []Values](path string, value T) Values {
	key, rest, nested := strings.Cut(path, ".")
	if nested {
		return Values{key: valuesAt(rest, value)}
	}
	return Values{key: value}
}

// checkAccountName reports values that rename the service account at a dotted path,
// whose pods would then be refused by AWS.
func (v Values) checkAccountName(faults *fault.List, path, serviceAccount string) {
	var value any = v
	keys := strings.Split(path, ".")
	for _, key := range keys {
		parent, _ := asValues(value)
		value = parent[key]
	}
	if value != nil && value != serviceAccount {
		faults.Add(append(fault.At("values"), keys...), fmt.Sprint(value), "is not "+serviceAccount+", the service account that has the role", "remove it")
	}
}

func asValues(value any) (Values, bool) {
	switch value := value.(type) {
	case Values:
		return value, true
	case map[string]any:
		return value, true
	case map[string]string:
		values := Values{}
		for key, text := range value {
			values[key] = text
		}
		return values, true
	default:
		return nil, false
	}
}
