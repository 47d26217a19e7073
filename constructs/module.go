package constructs

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/moduledir"
	"github.com/drydock/drydock/internal/input/valuepath"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// ModuleOptions are the part of an entry of `modules` that says what is called, and with what.
type ModuleOptions struct {
	// Source is a folder that starts with ./, ../ or /, or any other address of a Terraform module. No tokens. Required.
	Source string `yaml:"source" read:"localPath"`
	// Version is the exact version of a module in a registry, which must have one.
	Version string `yaml:"version"`
	// Inputs are the values of the module's variables.
	Inputs Values `yaml:"inputs" read:"terraform"`
}

var (
	registryModule = check.NewFormat(`([\w-]+(\.[\w-]+)+(:\d+)?/)?[\w-]+/[\w-]+/[a-z0-9]+(//.+)?`, "", "")
	remoteModule   = check.NewFormat(`(\w+::|\w+://|git@|[\w-]+(\.[\w-]+)+/)\S+`, "the address of a module",
		"give a folder that starts with ./, a registry's address such as terraform-aws-modules/rds/aws, or a URL")
	// callArguments are those of a module block itself.
	callArguments = []string{"count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"}
)

// Validate reports what is wrong with the options, given the paths of the inputs that come from
// elsewhere. It reads a local module, relative to the working directory.
func (o ModuleOptions) Validate(inputsFrom map[string]string) (faults fault.List) {
	o.checkSource(&faults)
	o.Inputs.plain(&faults, fault.At("inputs"))
	_, ofPaths := o.Inputs.withAt(inputsFrom)
	faults.Nest(fault.At("inputsFrom"), ofPaths)
	given := map[string]fault.Path{}
	for name := range o.Inputs {
		given[name] = fault.At("inputs", name)
	}
	for path := range inputsFrom {
		if _, twice := o.Inputs[path]; twice {
			faults.Add(fault.At("inputsFrom", path), path, "is under inputs too", "keep one of the two")
		}
		given[valuepath.First(path)] = fault.At("inputsFrom", path)
	}
	for _, name := range sortedKeys(given) {
		if slices.Contains(callArguments, name) {
			faults.Add(given[name], name, "is Terraform's own, and no variable", "remove it")
			delete(given, name)
		}
	}
	if check.IsLocalPath(o.Source) {
		o.checkVariables(&faults, given)
	}
	return faults
}

func (o ModuleOptions) checkSource(faults *fault.List) {
	hosted := strings.HasPrefix(o.Source, "github.com/") || strings.HasPrefix(o.Source, "bitbucket.org/")
	switch _, inexact := version.NewVersion(o.Version); {
	case registryModule.Matches(o.Source) && !hosted:
		if inexact != nil {
			faults.Add(fault.At("version"), o.Version, "is not an exact version, which a module in a registry needs",
				"give one such as 1.2.3, so that a new release upstream changes nothing unasked; a folder starts with ./")
		}
		return
	case !check.IsLocalPath(o.Source):
		remoteModule.Require(faults, fault.At("source"), o.Source)
	}
	if o.Version != "" {
		faults.Add(fault.At("version"), o.Version, "is only for a module in a registry", "remove it; a git address takes ?ref=")
	}
}

func (o ModuleOptions) checkVariables(faults *fault.List, given map[string]fault.Path) {
	code, ofCode := moduledir.Read(o.Source)
	if faults.Nest(fault.At("source"), ofCode); len(ofCode) > 0 {
		return
	}
	variables := sortedKeys(code.Variables)
	for _, name := range sortedKeys(given) {
		if code.Variables[name] == nil {
			faults.Add(given[name], name, "is not a variable of the module", check.Choose(name, variables))
		}
	}
	for _, name := range variables {
		if code.Variables[name].Required && given[name] == nil {
			faults.Add(fault.At("inputs", name), "", "is missing, and the module has no default for it", "give it here, or under inputsFrom")
		}
	}
}

// ModuleProps configure a Module.
type ModuleProps struct {
	ModuleOptions
	// InputsFrom puts tokens, of any type, at paths in Inputs, such as subnet_ids[0].
	InputsFrom map[string]string
	// StackDir is the absolute path of the folder in which Terraform will run. Default: the stack's own, in the app's output folder.
	StackDir string

	// Provider is passed to the module, and then no other is. Default: it gets the stack's.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// Module is a call of a Terraform module.
type Module struct {
	Construct cdk.Construct
	// Call is the module block. Its Get methods return the outputs.
	Call cdktf.TerraformHclModule
}

// NewModule calls a module, at the address module.<id>. A local one is not copied, so it can use the folders around it.
func NewModule(scope cdk.Construct, id string, props ModuleProps) (*Module, error) {
	faults := props.Validate(props.InputsFrom)
	checkTokens(&faults, fault.At("InputsFrom"), props.InputsFrom)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Module {
		inputs, _ := props.Inputs.withAt(props.InputsFrom)
		config := &cdktf.TerraformHclModuleConfig{
			Source: new(s.moduleSource(props)), Version: tftext.Ptr(props.Version), DependsOn: s.after(), SkipAssetCreationFromLocalModules: new(true),
			Variables: new(tftext.Tree(inputs.plain(&faults, nil)).(map[string]any)),
		}
		if s.provider != nil {
			config.Providers = &[]any{s.provider}
		}
		call := cdktf.NewTerraformHclModule(s.scope, new("module"), config)
		call.OverrideLogicalId(&id)
		return &Module{Construct: s.scope, Call: call}
	})
}

// moduleSource leads to a local module from the stack's folder, so that the output is the same in every clone.
func (s resourceScope) moduleSource(props ModuleProps) string {
	if !check.IsLocalPath(props.Source) {
		return props.Source
	}
	// Validate has read the module, and the app has made its folder. The kernel follows links when it meets a "..".
	onDisk := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path)
		return path
	}
	own := filepath.Join(onDisk(*cdktf.App_Of(s.scope).Outdir()), "stacks", *cdktf.TerraformStack_Of(s.scope).Node().Id())
	from, source := cmp.Or(props.StackDir, own), onDisk(props.Source)
	relative, _ := filepath.Rel(from, source)
	return filepath.ToSlash(relative)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
