package constructs

import (
	"encoding/json"
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/synth/tftext"
)

// unbound makes a resource of a type that has no bindings. Its arguments are given as overrides.
func (s resourceScope) unbound(id, kind string) cdktf.TerraformResource {
	return cdktf.NewTerraformResource(s.scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: &kind, Provider: s.provider, DependsOn: s.after()})
}

// withArguments is unbound, with arguments that hold only Drydock's own text and tokens.
func (s resourceScope) withArguments(id, kind string, arguments Values) cdktf.TerraformResource {
	resource := s.unbound(id, kind)
	var plain map[string]any
	text, _ := json.Marshal(arguments) // text and numbers always encode
	_ = json.Unmarshal(text, &plain)
	for _, name := range sortedKeys(plain) {
		resource.AddOverride(&name, plain[name])
	}
	return resource
}

// terraformData makes a terraform_data resource whose input is the template.
// cdktf's own class for it would run Terraform during synthesis.
func (s resourceScope) terraformData(id, template string) cdktf.TerraformResource {
	data := s.using(nil).unbound(id, "terraform_data")
	data.AddOverride(new("input"), template)
	return data
}

// inputOf returns a value that makes its users wait for data. Unlike the
// resource's output, its input is known while planning.
func inputOf(data cdktf.TerraformResource) string {
	return *data.GetStringAttribute(new("input"))
}

// pin holds, as its input, the value that a lookup had when any of until last changed,
// so that what is published upstream changes nothing unasked.
func (s resourceScope) pin(id string, lookup *string, until ...string) cdktf.TerraformResource {
	data := s.terraformData(id, *lookup)
	if len(until) > 0 {
		data.AddOverride(new("triggers_replace"), tftext.List(until))
	}
	data.SetLifecycle(&cdktf.TerraformResourceLifecycle{IgnoreChanges: []string{"input"}})
	return data
}

// pause completes some seconds after any of the values has changed.
func (s resourceScope) pause(id string, seconds int, values ...string) cdktf.TerraformResource {
	data := s.terraformData(id, strconv.Itoa(seconds)+"s")
	data.AddOverride(new("triggers_replace"), tftext.List(values))
	data.SetProvisioners(&[]any{&cdktf.LocalExecProvisioner{Type: new("local-exec"), Command: new("sleep " + strconv.Itoa(seconds))}})
	return data
}
