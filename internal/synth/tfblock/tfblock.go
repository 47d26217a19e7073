// Package tfblock adds import and removed blocks to a stack. cdktf's own methods would run
// Terraform during synthesis, and an override on the stack would replace another construct's blocks.
package tfblock

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// Block is the body of a block, in Terraform's JSON.
type Block = map[string]any

type element struct {
	cdktf.TerraformElement
	kind   string
	blocks []Block
}

func (e *element) ToTerraform() any { return map[string]any{e.kind: e.blocks} }

// Add adds blocks of one kind, such as "import".
func Add(scope cdk.Construct, id, kind string, blocks ...Block) {
	if len(blocks) > 0 {
		cdktf.NewTerraformElement_Override(&element{kind: kind, blocks: blocks}, scope, &id, nil)
	}
}

// Address returns a resource's address.
func Address(resource cdktf.TerraformResource) string {
	return *resource.TerraformResourceType() + "." + *resource.FriendlyUniqueId()
}

// Forget makes Terraform let go, without deleting it, of the resource that scope once had under the id.
func Forget(scope cdk.Construct, id, resourceType string) {
	absent := cdk.NewConstruct(scope, &id)
	address := resourceType + "." + *cdktf.TerraformStack_Of(scope).GetLogicalId(absent.Node())
	Add(absent, "removed", "removed", Block{"from": address, "lifecycle": map[string]bool{"destroy": false}})
}
