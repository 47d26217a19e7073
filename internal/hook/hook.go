// Package hook makes the resources that run the drydock program during a
// destroy, and defines what they tell it. It links no AWS SDK.
package hook

import (
	"encoding/json"
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/tftext"
)

// The subcommands of `drydock hook`, and the variable that carries their input as JSON.
// Deployed stacks hold these names and the inputs' keys, so none of them can change.
const (
	SweepCommand = "sweep"
	WaitCommand  = "wait-for-load-balancers"
	Variable     = "DRYDOCK_HOOK"
)

// GroupTag holds the cluster's name on the security groups that Terraform made for it.
// A sweep frees such a group, and leaves its deletion to Terraform.
const GroupTag = "drydock:cluster"

// Target is a cluster, and who acts on it. Profile and Role may be empty.
type Target struct {
	Cluster string `json:"cluster"`
	Region  string `json:"region"`
	Profile string `json:"profile"`
	Role    string `json:"role"`
}

// Sweep is the input of SweepCommand.
type Sweep struct {
	Target
	Account string `json:"account"`
	VpcID   string `json:"vpc_id"`
	// KeepGroups are security groups that Terraform manages although they lack GroupTag.
	KeepGroups []string `json:"keep_groups,omitempty"`
}

// Wait is the input of WaitCommand.
type Wait struct {
	Target
	Endpoint             string `json:"endpoint"`
	CertificateAuthority string `json:"certificate_authority"`
	Proxy                string `json:"proxy"`
	TimeoutSeconds       int    `json:"timeout_seconds"`
}

// Input is what a hook is told.
type Input interface{ command() string }

func (Sweep) command() string { return SweepCommand }
func (Wait) command() string  { return WaitCommand }

const missing = "This destroy needs the drydock program. Put it on PATH (go install github.com/drydock/drydock/cmd/drydock@latest) " +
	"or set DRYDOCK_BIN to its full path, then destroy again."

// New creates a hook. It has no trigger: a changed input is an update, which runs nothing.
func New(scope cdk.Construct, id string, dependsOn *[]cdktf.ITerraformDependable, input Input) cdktf.TerraformResource {
	// cdktf's own class for terraform_data would run Terraform during synthesis.
	resource := cdktf.NewTerraformResource(scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data"), DependsOn: dependsOn})
	var fields map[string]any
	text, _ := json.Marshal(input) // the inputs hold only text and numbers
	_ = json.Unmarshal(text, &fields)
	resource.AddOverride(new("input"), tftext.Tree(fields))
	resource.AddOverride(new("provisioner"), provisioners(input))
	return resource
}

// Removed makes a hook run although its stack no longer has it. Terraform
// would otherwise drop the resource without a word, having no provisioner for it.
func Removed[In Input](stack cdktf.TerraformStack, address string) {
	var input In
	stack.AddOverride(new("removed"), []map[string]any{{"from": address, "lifecycle": map[string]bool{"destroy": true}, "provisioner": provisioners(input)}})
}

func provisioners(input Input) []map[string]any {
	return []map[string]any{{"local-exec": map[string]any{
		"when": "destroy",
		"command": fmt.Sprintf(`[ -n "$DRYDOCK_BIN" ] || DRYDOCK_BIN=drydock; `+
			`command -v "$DRYDOCK_BIN" >/dev/null || { echo '%s' >&2; exit 1; }; exec "$DRYDOCK_BIN" hook %s`, missing, input.command()),
		// A destroy's provisioner may read only its own resource.
		"environment": map[string]string{Variable: "${jsonencode(self.input)}"},
	}}}
}

// Read decodes the value of Variable.
func Read[In Input](text string) (In, error) {
	var input In
	if err := json.Unmarshal([]byte(text), &input); err != nil {
		return input, fmt.Errorf("%s does not hold a hook's input (%w); only a destroy runs this command", Variable, err)
	}
	return input, nil
}
