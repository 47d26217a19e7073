// Package tfpatch applies JSON merge patches to resources. cdktf's own overrides append to a list, and cannot remove under a key with a dot.
package tfpatch

import (
	"fmt"
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
)

// AsResource finds a resource of any bindings. To Go, a data source has the same methods.
func AsResource(construct cdk.IConstruct) (resource cdktf.TerraformResource, _ bool) {
	if !*cdktf.TerraformResource_IsTerraformResource(construct) {
		return nil, false
	}
	jsii.UnsafeCast(construct, &resource)
	return resource, true
}

// Arguments returns those that a resource has now, with their tokens.
func Arguments(resource cdktf.TerraformResource) map[string]any {
	tree, _ := resource.ToTerraform().(map[string]any)
	for _, key := range []string{"resource", *resource.TerraformResourceType(), *resource.FriendlyUniqueId()} {
		tree, _ = tree[key].(map[string]any)
	}
	maps.Copy(tree, patchedIn(resource).arguments)
	return tree
}

// patched remembers a resource's replacements, since Node gives none of them back.
type patched struct {
	cdk.Construct
	arguments map[string]any
}

// ToString is here because jsii takes a subclass only if it overrides a method.
func (*patched) ToString() *string { return new("patched") }

func patchedIn(resource cdktf.TerraformResource) *patched {
	id := new("patched")
	if known, made := resource.Node().TryFindChild(id).(*patched); made {
		return known
	}
	p := &patched{arguments: map[string]any{}}
	cdk.NewConstruct_Override(p, resource, id)
	return p
}

// holdsObject finds a token that is not text. It comes from Node as a handle, which cannot be sent back.
func holdsObject(value any) bool {
	entries, _ := value.(map[string]any)
	items, _ := value.([]any)
	return entries["$jsii.byref"] != nil || slices.ContainsFunc(slices.AppendSeq(slices.Clone(items), maps.Values(entries)), holdsObject)
}

// replacement takes the place of an argument whole, since cdktf does not merge into what it has yet to resolve.
type replacement struct{ value any }

func (r *replacement) Resolve(cdktf.IResolveContext) any { return r.value }
func (r *replacement) ToString() *string                 { return cdktf.Token_AsString(r, nil) }
func (r *replacement) CreationStack() *[]*string         { return &[]*string{} }

// Apply patches a resource. The patch has encoding/json's types, and its text is escaped.
func Apply(resource cdktf.TerraformResource, patch map[string]any) fault.List {
	m, current := merger{resource: *resource.Node().Path()}, Arguments(resource)
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		merged := m.merge(fault.At(name), current[name], patch[name])
		if holdsObject(merged) {
			m.refuseExpression(fault.At(name))
			continue
		}
		patchedIn(resource).arguments[name] = merged
		resource.AddOverride(&name, &replacement{merged})
	}
	return m.faults
}

type merger struct {
	resource string
	faults   fault.List
}

func (m *merger) merge(path fault.Path, target, patch any) any {
	changes, isMap := patch.(map[string]any)
	if !isMap {
		return patch
	}
	// To Terraform one block and a list of one are the same, and replacing it would drop what Drydock has put there.
	if blocks, isList := target.([]any); isList && len(blocks) == 1 {
		return []any{m.merge(path, blocks[0], patch)}
	} else if len(blocks) > 1 {
		m.faults.Add(path, "", fmt.Sprintf("is a list of %d blocks in %s, so a map does not say which to change", len(blocks), m.resource),
			"give the whole list, which replaces that one")
		return target
	}
	merged, isMap := target.(map[string]any)
	if !isMap && target != nil {
		m.refuseExpression(path)
		return target
	}
	if merged = maps.Clone(merged); merged == nil {
		merged = map[string]any{}
	}
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		if merged[key] = m.merge(append(slices.Clip(path), key), merged[key], changes[key]); merged[key] == nil {
			delete(merged, key)
		}
	}
	return merged
}

func (m *merger) refuseExpression(path fault.Path) {
	m.faults.Add(path, "", "holds an expression in "+m.resource+", so nothing can be merged into it", "first remove it with null, in an override of its own")
}
