package constructs

import (
	"encoding/json"
	"maps"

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
