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
	// Keys are the tags to ignore, each by its whole key.
	Keys []string `yaml:"keys"`
	// Prefixes are the tags to ignore, each by the beginning of its key, without a *.
	Prefixes []string `yaml:"prefixes"`
}

func (o IgnoreTagsOptions) isEmpty() bool { return len(o.Keys)+len(o.Prefixes) == 0 }

func (o IgnoreTagsOptions) ignores(key string) bool {
	startsKey := func(prefix string) bool { return prefix != "" && strings.HasPrefix(key, prefix) }
	return slices.Contains(o.Keys, key) || slices.ContainsFunc(o.Prefixes, startsKey)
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
			faults.Warn(fault.At(key), key, "is also in ignoreTags, so it may be left off, or planned again at every deploy",
				"remove it from one of the two")
		}
	}
	return faults
}

// The marks of a scope that has tags to ignore, and of a stack that has the aspect for it.
const (
	ignoresTagsEntry = "drydock:ignores-tags"
	tagIgnorerEntry  = "drydock:tag-ignorer"
)

// ignoreTagsIn gives a stack the aspect, once.
func ignoreTagsIn(stack cdk.IConstruct) {
	if len(metadata(stack, tagIgnorerEntry)) == 0 {
		stack.Node().AddMetadata(new(tagIgnorerEntry), "true", nil)
		cdktf.Aspects_Of(stack).Add(&tagIgnorer{})
	}
}

// ignoreAppsTags is for a stack that was made after its app was given IgnoreTags. cdktf runs no aspect of an app.
func (s resourceScope) ignoreAppsTags() {
	if len(metadata(s.scope.Node().Root(), ignoresTagsEntry)) > 0 {
		ignoreTagsIn(cdktf.TerraformStack_Of(s.scope))
	}
}

// tagIgnorer is an aspect, so that it reaches providers that are made later, and those of an importer's own bindings.
type tagIgnorer struct {
	_ byte // jsii tells objects apart by address, which empty structs share
}

func (*tagIgnorer) Visit(node cdk.IConstruct) {
	provider, isProvider := node.(cdktf.TerraformProvider)
	if !isProvider || *provider.TerraformResourceType() != "aws" {
		return
	}
	ignored, block := landingZoneOf(provider).IgnoreTags, map[string]*[]*string{}
	if keys := tftext.List(ignored.Keys); keys != nil {
		block["keys"] = keys
	}
	if prefixes := tftext.List(ignored.Prefixes); prefixes != nil {
		block["key_prefixes"] = prefixes
	}
	provider.AddOverride(new("ignore_tags"), []map[string]*[]*string{block})
}
