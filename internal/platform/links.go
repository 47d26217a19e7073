package platform

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/outputref"
)

// Link is an option by which a stack reads another's output, or only follows it if Output is empty.
type Link struct {
	From string
	outputref.Reference
	// Path is the option, and Text is how it was written.
	Path fault.Path
	Text string
}

// A Reader turns a reference to a stack's output into text that stands for it.
type Reader func(reference string) string

// Each reads the references in a map.
func (read Reader) Each(references map[string]string) map[string]string {
	texts := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(references)) {
		texts[key] = read(references[key])
	}
	return texts
}

// Identity returns the options as a construct takes them, with each resourcesFrom among the resources.
func (read Reader) Identity(options constructs.WorkloadIdentityOptions) constructs.WorkloadIdentityOptions {
	options.Allow = slices.Clone(options.Allow)
	for i, grant := range options.Allow {
		for _, text := range grant.ResourcesFrom {
			reference, suffix := outputref.CutSuffix(text)
			options.Allow[i].Resources = append(slices.Clip(options.Allow[i].Resources), read(reference)+suffix)
		}
		options.Allow[i].ResourcesFrom = nil
	}
	return options
}

// Chart returns the options as a construct takes them, with each secretFrom as a secret.
func (read Reader) Chart(options constructs.ChartOptions) constructs.ChartOptions {
	options.SecretValues = maps.Clone(options.SecretValues)
	for _, path := range slices.Sorted(maps.Keys(options.SecretValues)) {
		if secret := options.SecretValues[path]; secret.SecretFrom != "" && secret.Secret == "" {
			secret.Secret, secret.SecretFrom = read(secret.SecretFrom), ""
			options.SecretValues[path] = secret
		}
	}
	return options
}

// Unread stands in for outputs during validation, which passes over what looks like a token.
var Unread Reader = func(reference string) string { return "${TfToken[" + reference + "]}" }
