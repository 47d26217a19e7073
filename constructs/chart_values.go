package constructs

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/kubefile"
)

// merged returns Values laid over those of ValuesFiles.
func (o ChartOptions) merged(faults *fault.List) Values {
	if len(o.ValuesFiles) == 0 {
		return o.Values
	}
	var values Values
	check.Each(faults, fault.At("valuesFiles"), o.ValuesFiles, func(path fault.Path, file string) {
		documents, ofFile := kubefile.Documents(file)
		faults.Nest(path, ofFile)
		for _, document := range documents {
			values = values.with(document.Content)
		}
	})
	return values.with(o.Values)
}

// ValidateValuesFrom reports the paths at which no value can be put.
func (o ChartOptions) ValidateValuesFrom(valuesFrom map[string]string) (faults fault.List) {
	_, ofPaths := o.merged(new(fault.List)).withAt(valuesFrom) // Validate reports the files
	faults.Nest(fault.At("valuesFrom"), ofPaths)
	for _, path := range sortedKeys(valuesFrom) {
		if _, twice := o.SecretValues[path]; twice {
			faults.Add(fault.At("valuesFrom", path), path, "is under secretValues too", "keep one of the two")
		}
	}
	return faults
}

func (o ChartOptions) checkValues(faults *fault.List) {
	o.Values.check(faults)
	checkSecrets(faults, fault.At("secretValues"), o.SecretValues)
	if values := o.merged(faults); len(o.SecretValues) > 0 {
		paths := map[string]string{}
		for path := range o.SecretValues {
			paths[path] = ""
		}
		_, ofPaths := values.withAt(paths)
		faults.Nest(fault.At("secretValues"), ofPaths)
	}
}

// valuesWithTokens returns the template of a chart's values, with its secrets and its other tokens in them.
func (s resourceScope) valuesWithTokens(props ChartProps) *[]*string {
	tokens := map[string]string{}
	maps.Copy(tokens, props.ValuesFrom)
	for _, path := range sortedKeys(props.SecretValues) {
		tokens[path] = s.using(props.AwsProvider).readSecret(path, props.SecretValues[path])
	}
	values, _ := props.Values.withAt(tokens) // Validate has tried the paths
	return values.template(slices.Collect(maps.Values(tokens))...)
}
