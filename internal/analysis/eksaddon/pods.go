package eksaddon

import (
	"fmt"
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/input/check"
)

// CheckPodSettings reads the tolerations and resources among plain values. Schemas leave those open, and Kubernetes then refuses the pods.
func CheckPodSettings(values any) (faults fault.List) {
	object, _ := values.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch key {
		case "tolerations":
			items, _ := object[key].([]any)
			for i, item := range items {
				faults.Nest(fault.At(key, fault.Index(i)), checkToleration(item))
			}
		case "resources":
			faults.Nest(fault.At(key), checkResources(object[key]))
		default:
			faults.Nest(fault.At(key), CheckPodSettings(object[key]))
		}
	}
	return faults
}

func checkToleration(toleration any) (faults fault.List) {
	text := func(key string) string { value, _ := shape.At(toleration, key).(string); return value }
	check.OneOf(&faults, fault.At("operator"), text("operator"), "Exists", "Equal", "Gt", "Lt")
	check.OneOf(&faults, fault.At("effect"), text("effect"), "NoSchedule", "PreferNoSchedule", "NoExecute")
	switch value := shape.At(toleration, "value").(type) {
	case bool, float64:
		faults.Add(fault.At("value"), fmt.Sprint(value), "is not text", "quote it")
	case string:
		if value != "" && text("operator") == "Exists" {
			faults.Add(fault.At("value"), value, "cannot go with the operator Exists", "remove it, or use Equal")
		}
	}
	return faults
}

func checkResources(resources any) (faults fault.List) {
	amounts := map[string]float64{}
	for _, bound := range []string{"limits", "requests"} {
		for _, name := range []string{"cpu", "memory", "ephemeral-storage"} {
			text, given := shape.At(resources, bound, name).(string)
			amount, readable := shape.ParseQuantity(text)
			limit, limited := amounts[name]
			switch path := fault.At(bound, name); {
			case !given || text == "":
			case !readable:
				faults.Add(path, text, "is not a quantity", "write it like 250m, 512Mi or 2Gi")
			case limited && amount > limit:
				faults.Add(path, text, "is above its limit", "lower it, or raise the limit")
			default:
				amounts[name] = amount
			}
		}
	}
	return faults
}
