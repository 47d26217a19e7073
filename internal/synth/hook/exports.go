package hook

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

// ExportsCommand waits until a Lustre link has written its changes to S3. Like the other names, it cannot change.
const ExportsCommand = "wait-for-exports"

// Exports is the input of ExportsCommand. Profile and Role may be empty.
type Exports struct {
	Account       string `json:"account"`
	Region        string `json:"region"`
	Profile       string `json:"profile"`
	Role          string `json:"role"`
	FileSystemID  string `json:"file_system_id"`
	AssociationID string `json:"association_id"`
	Session
}

func (Exports) command() string { return ExportsCommand }

// NewExports creates a hook for each link, given as its id by its name, that runs before the
// link is removed or replaced. They share one block, since a block that goes takes its provisioner along.
func NewExports(scope cdk.Construct, id string, input Exports, links map[string]string) cdktf.TerraformResource {
	resource := New(scope, id, nil, input)
	resource.AddOverride(new("for_each"), cdktf.Token_AsAny(links)) // an empty map would be dropped
	resource.AddOverride(new("input.association_id"), "${each.value}")
	resource.AddOverride(new("triggers_replace"), "${each.value}")
	return resource
}
