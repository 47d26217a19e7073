package stacks

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/outputref"
	"github.com/drydock/drydock/internal/platform"
)

// reader gives a token for each output that the configuration has the stack read.
func (s *stack) reader() platform.Reader {
	return func(text string) string {
		reference, _ := outputref.Parse(text) // Validate has
		outputs := "data.terraform_remote_state." + *s.remoteState(reference.Stack).FriendlyUniqueId() + ".outputs"
		module := s.Stack(reference.Stack).Module
		if module != nil && module.Code == nil {
			outputs += "." + allOutputs
		}
		expression := reference.Expression(outputs)
		// Terraform drops the mark on the way through a state.
		if module != nil && module.Code != nil && module.Code.Outputs[reference.Output].Sensitive {
			expression = "sensitive(" + expression + ")"
		}
		id := fmt.Sprintf("from-%s-%.4x", reference.Stack, sha256.Sum256([]byte(text)))
		local, made := s.scope.Node().TryFindChild(&id).(cdktf.TerraformLocal)
		if !made {
			local = cdktf.NewTerraformLocal(s.scope, &id, "${"+expression+"}")
		}
		return *local.AsString()
	}
}

// checkLinks reports the references to outputs that Drydock's own stacks do not have.
func (c *composer) checkLinks() (faults fault.List) {
	for _, link := range c.Links {
		outputs := c.published[link.Stack]
		switch keys, published := outputs[link.Output]; {
		case link.Output == "" || c.Stack(link.Stack).Module != nil:
		case !published:
			faults.Add(link.Path, link.Output, "is not an output of the stack "+link.Stack, check.Choose(link.Output, slices.Sorted(maps.Keys(outputs))))
		case link.Key != "" && !slices.Contains(keys, link.Key):
			faults.Add(link.Path, link.Key, "is not a key of "+link.Stack+"."+link.Output, check.Choose(link.Key, keys))
		}
	}
	return faults
}
