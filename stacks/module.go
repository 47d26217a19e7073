package stacks

import (
	"maps"
	"path/filepath"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// allOutputs holds those of a module that is not on the disk, whose names are not known before it is fetched.
const allOutputs = "outputs"

func fillModule(s *stack) error {
	module := s.Stack(s.name).Module
	if module.Kubernetes {
		if _, err := s.connect(); err != nil {
			return err
		}
	}
	if err := s.callModule(module); err != nil {
		return err
	}
	parent := cdk.NewConstruct(s.scope, new("outputs"))
	expose := func(name, value, description string, sensitive bool) {
		config := &cdktf.TerraformOutputConfig{Value: "${" + value + "}", Description: tftext.Ptr(description), Sensitive: &sensitive}
		cdktf.NewTerraformOutput(parent, &name, config).OverrideLogicalId(&name)
	}
	if module.Code == nil {
		expose(allOutputs, "module."+s.name, "Every output of the module", true)
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(module.Code.Outputs)) {
		declared := module.Code.Outputs[name]
		expose(name, "module."+s.name+"."+name, declared.Description, declared.Sensitive)
	}
	return nil
}

func (s *stack) callModule(module *platform.Module) error {
	props := constructs.ModuleProps{ModuleOptions: module.ModuleOptions, InputsFrom: s.reader().Each(module.InputsFrom)}
	if s.places.OutDir != "" {
		props.StackDir = filepath.Join(s.places.OutDir, "stacks", s.name)
	}
	_, err := constructs.NewModule(cdk.NewConstruct(s.scope, new("modules")), s.name, props)
	return err
}
