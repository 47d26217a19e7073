package docs_test

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/catalog/lustre"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/preflight"
)

// outsider is in no closed set, and can be read as text and as a number.
const outsider = "7777"

// choices holds the values of each key that takes one of a closed set, by the key's id. For a map they are those of its keys.
type choices map[string][]string

// The loader's answer to these lists what the file itself has, such as its zones.
var namesFromTheFile = strings.Fields("zone zones private public controlPlane after identity nodePool quota jobVariables instanceFacts inputs inputsFrom patch")

// foundChoices spares the later tests a second search.
var foundChoices choices

func allowedValues(t *testing.T) choices {
	if foundChoices == nil {
		foundChoices = findChoices(t)
	}
	return foundChoices
}

// findChoices has the loader refuse a value of every key, and keeps what it offers in its place. So there is no second list to keep.
func findChoices(t *testing.T) choices {
	found, p := choices{}, newProbe(t)
	for _, k := range topLevel(t).below() {
		if k.section != nil || k.valueType().Kind() == reflect.Bool {
			continue
		}
		if values := catalogued[k.id]; values != nil {
			found[k.id] = values
			continue
		}
		for _, mistake := range p.mistakes(k, outsider) {
			_, offered, lists := strings.Cut(mistake.Remedy, "use one of ")
			if mistake.Problem == "is not a valid choice" {
				found[k.id] = union(found[k.id], strings.Split(offered, ", "))
			} else if lists && !slices.Contains(namesFromTheFile, k.name) {
				t.Errorf("%v: if that is a closed set, add %s to catalogued; if not, add the key to namesFromTheFile", mistake, k.id)
			}
		}
	}
	return found
}

// catalogued are the sets of which the loader offers only a part, such as what fits the other keys. They are from the tables that it reads.
var catalogued = func() choices {
	var storageTypes, versions, rules []string
	var throughputs []int
	for _, kinds := range lustre.Kinds {
		for storageType, kind := range kinds {
			storageTypes, versions, throughputs = append(storageTypes, storageType), append(versions, kind.Versions...), append(throughputs, kind.Throughputs...)
		}
	}
	series := lustre.MetadataIops("SSD")
	metadataIops := slices.Clone(series.Extra)
	for rate := series.Step; rate <= series.Most; rate += series.Step {
		metadataIops = append(metadataIops, rate)
	}
	for _, rule := range preflight.Rules() {
		rules = append(rules, rule.ID)
	}
	return choices{
		"constructs.EksClusterOptions.LogRetentionDays":  numerals(check.LogRetentions),
		"constructs.FlowLogOptions.RetentionDays":        numerals(check.LogRetentions),
		lustreOptions + "DeploymentType":                 slices.Sorted(maps.Keys(lustre.Kinds)),
		lustreOptions + "StorageType":                    distinct(storageTypes),
		lustreOptions + "Version":                        distinct(versions),
		lustreOptions + "ThroughputPerTiB":               numerals(throughputs),
		lustreOptions + "MetadataIops":                   numerals(metadataIops),
		"constructs.InstanceGroupOptions.ThreadsPerCore": numerals([]int{1, 2}), // which it checks as a range
		waivedRule: distinct(rules),
	}
}()

const (
	lustreOptions = "constructs.HyperPodStorageOptions."
	waivedRule    = "preflight.Waiver.Rule"
)

func distinct[T int | string](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func numerals(numbers []int) (texts []string) {
	for _, number := range distinct(numbers) {
		texts = append(texts, strconv.Itoa(number))
	}
	return texts
}

func union(values, more []string) []string {
	return append(values, slices.DeleteFunc(more, func(value string) bool { return slices.Contains(values, value) })...)
}

func TestAllowedValuesAreJustThoseThatLoad(t *testing.T) {
	top, p := topLevel(t), newProbe(t)
	allowed, places := allowedValues(t), 0
	for _, k := range top.below() {
		if allowed[k.id] == nil {
			continue
		}
		places++
		for _, value := range allowed[k.id] {
			if err := p.mistakes(k, value).Err(); err != nil {
				t.Errorf("%s is listed, and refused; if it needs another key, add that to companiesOf: %v", value, err)
			}
		}
		if p.mistakes(k, outsider).Err() == nil {
			t.Errorf("%s takes %s, which is not listed", k.path, outsider)
		}
	}
	if t.Logf("%d fields, at %d places", len(allowed), places); places == 0 {
		t.Error("found no closed set")
	}
}
