package constructs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/arguments"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
	"github.com/drydock/drydock/internal/synth/jsiierr"
	"github.com/drydock/drydock/internal/synth/tfpatch"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// OverrideOptions are an entry of `overrides` in drydock.yaml.
type OverrideOptions struct {
	// Path chooses the resources at this construct path and inside it. `drydock resources` lists the paths. Required.
	Path string `yaml:"path"`
	// Type chooses those of one Terraform type among them, such as aws_launch_template. Required.
	Type string `yaml:"type"`
	// Patch is a JSON merge patch on their arguments: maps merge, null removes, and all else replaces. Required.
	Patch Values `yaml:"patch" read:"terraform"`
}

// Validate reports what is missing, and the arguments that the provider lacks.
func (o OverrideOptions) Validate() (faults fault.List) {
	const seeList = "give one that `drydock resources` lists"
	check.Required(&faults, fault.At("path"), o.Path, seeList)
	check.Required(&faults, fault.At("type"), o.Type, seeList)
	if o.Type == "terraform_data" {
		faults.Add(fault.At("type"), o.Type, "is the type of Drydock's own guards and hooks", seeList)
	}
	patch := o.Patch.plain(&faults, fault.At("patch"))
	if len(o.Patch) == 0 {
		faults.Add(fault.At("patch"), "", "is missing", "give the arguments to change, as the provider names them")
	}
	for _, name := range metaArguments {
		if _, given := patch[name]; given {
			faults.Add(fault.At("patch", name), name, "is Terraform's own, and Drydock's order and protection rest on it", "remove it")
			delete(patch, name)
		}
	}
	faults.Nest(fault.At("patch"), arguments.Check(o.Type, patch))
	return faults
}

// Resources returns the Terraform resources of a type in a scope, such as the aws_iam_role in a construct. An empty type stands for all.
func Resources(scope cdk.IConstruct, resourceType string) (resources []cdktf.TerraformResource) {
	for _, construct := range *scope.Node().FindAll(cdk.ConstructOrder_PREORDER) {
		if resource, isResource := tfpatch.AsResource(construct); isResource && (resourceType == "" || *resource.TerraformResourceType() == resourceType) {
			resources = append(resources, resource)
		}
	}
	return resources
}

// Override patches resources that the scope has already. The path starts from the scope, and "." is the scope
// itself. If the error wraps a *fault.Error, that says what is wrong with the options.
func Override(scope cdk.IConstruct, options OverrideOptions) (err error) {
	defer jsiierr.Recover(&err)
	faults := options.Validate()
	if faults.Err() != nil {
		return faults.Err()
	}
	patch := tftext.Tree(options.Patch.plain(&faults, nil)).(map[string]any)
	for _, resource := range options.choose(&faults, scope) {
		faults.Nest(fault.At("patch"), tfpatch.Apply(resource, patch))
	}
	return faults.Err()
}

func (o OverrideOptions) choose(faults *fault.List, scope cdk.IConstruct) []cdktf.TerraformResource {
	found := scope
	for id := range strings.SplitSeq(strings.Trim(o.Path, "/"), "/") {
		if id == "." {
			continue
		}
		child := found.Node().TryFindChild(&id)
		if child == nil {
			faults.Add(fault.At("path"), o.Path, "matches no resource", o.nearestPath(scope))
			return nil
		}
		found = child
	}
	chosen := Resources(found, o.Type)
	if len(chosen) == 0 {
		types := map[string]bool{}
		for _, resource := range Resources(found, "") {
			types[*resource.TerraformResourceType()] = true
		}
		delete(types, "terraform_data")
		faults.Add(fault.At("type"), o.Type, "is the type of no resource at "+o.Path, check.Choose(o.Type, slices.Sorted(maps.Keys(types))))
	}
	return chosen
}

// nearestPath looks among the paths that lead to a resource of the type, or else to any.
func (o OverrideOptions) nearestPath(scope cdk.IConstruct) string {
	candidates, top := Resources(scope, o.Type), *scope.Node().Path()
	if len(candidates) == 0 {
		candidates = Resources(scope, "")
	}
	var whole, all []string
	for _, resource := range candidates {
		path := strings.TrimPrefix(strings.TrimPrefix(*resource.Node().Path(), top), "/")
		whole = append(whole, path)
		for ids := strings.Split(path, "/"); len(ids) > 0; ids = ids[:len(ids)-1] {
			all = append(all, strings.Join(ids, "/"))
		}
	}
	if closest, near := suggest.Closest(o.Path, all); near {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	last := o.Path[strings.LastIndex(o.Path, "/")+1:]
	if i := slices.IndexFunc(all, func(path string) bool { return strings.HasSuffix(path, "/"+last) }); i >= 0 {
		return fmt.Sprintf("did you mean %q?", all[i])
	}
	const mostShown = 3
	return "give one that `drydock resources` lists, such as " + strings.Join(whole[:min(len(whole), mostShown)], " or ")
}
