package constructs

import (
	"maps"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// IgnoreTagsOptions are the `ignoreTags` section of drydock.yaml.
type IgnoreTagsOptions struct {
	// Keys are whole tag keys.
	Keys []string `yaml:"keys"`
	// Prefixes are the beginnings of tag keys, without a *.
	Prefixes []string `yaml:"prefixes"`
}

func (o IgnoreTagsOptions) isEmpty() bool { return len(o.Keys)+len(o.Prefixes) == 0 }

func (o IgnoreTagsOptions) ignores(key string) bool {
	return slices.Contains(o.Keys, key) || slices.ContainsFunc(o.Prefixes, func(p string) bool { return p != "" && strings.HasPrefix(key, p) })
}

func (o IgnoreTagsOptions) validate() fault.List {
	var faults fault.List
	checkPlain := func(path fault.Path, text string) {
		if strings.HasSuffix(text, "*") {
			faults.Warn(path, text, "ends in *, which matches only itself", "list what precedes the * under prefixes")
		}
	}
	check.Each(&faults, fault.At("keys"), o.Keys, checkPlain)
	check.Each(&faults, fault.At("prefixes"), o.Prefixes, checkPlain)
	return faults
}

// ValidateTags reports those of your own tags that are also ignored. The provider would plan to add them for ever.
func (o IgnoreTagsOptions) ValidateTags(tags map[string]string) fault.List {
	var faults fault.List
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if o.ignores(key) {
			faults.Warn(fault.At(key), key, "is also in ignoreTags, so it may be left off, or planned again at every deploy", "remove it from one of the two")
		}
	}
	return faults
}

// tagIgnorer is an aspect, so that it reaches providers that are made later, and those of an importer's own bindings.
// cdktf applies outer aspects first, so the nearest wins.
type tagIgnorer struct{ IgnoreTagsOptions }

func (t *tagIgnorer) Visit(node cdk.IConstruct) {
	if provider, isProvider := node.(cdktf.TerraformProvider); isProvider && *provider.TerraformResourceType() == "aws" {
		block := map[string]*[]*string{}
		if keys := tftext.List(t.Keys); keys != nil {
			block["keys"] = keys
		}
		if prefixes := tftext.List(t.Prefixes); prefixes != nil {
			block["key_prefixes"] = prefixes
		}
		provider.AddOverride(new("ignore_tags"), []map[string]*[]*string{block})
	}
}
