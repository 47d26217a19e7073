package hook

import "github.com/hashicorp/terraform-cdk-go/cdktf"

// The subcommands of `drydock hook` that keep data, and that let it go.
const (
	KeepCommand      = "keep-volumes"
	UnprotectCommand = "unprotect"
)

// Keep is the input of KeepCommand, which runs before charts change.
type Keep struct {
	Target
	Endpoint             string `json:"endpoint"`
	CertificateAuthority string `json:"certificate_authority"`
	Proxy                string `json:"proxy"`
	// Class is the StorageClass whose volumes are to outlive their claims. It may be empty.
	Class string `json:"class"`
	// Releases, as namespace/name, are those whose claims no upgrade may delete.
	Releases []string `json:"releases,omitempty"`
}

func (Keep) command() string { return KeepCommand }

// Unprotect is the input of UnprotectCommand. It names a cluster or a bucket that is about to be deleted.
type Unprotect struct {
	Target
	Bucket string `json:"bucket,omitempty"`
}

func (Unprotect) command() string { return UnprotectCommand }

// BeforeDeleting makes the hook run before a resource that is no longer in its stack is deleted.
func BeforeDeleting(stack cdktf.TerraformStack, address string, input Unprotect) {
	removed(stack, address, provisioners(input, "destroy", literal(input)))
}
