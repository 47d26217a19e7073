// Package hook makes the resources that run the drydock program during a
// plan, an apply or a destroy, and defines what they tell it. It links no AWS SDK.
package hook

import (
	"encoding/json"
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/synth/tfblock"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// The subcommands of `drydock hook`, and the variable that carries their input as JSON.
// Deployed stacks hold these names and the inputs' keys, so none of them can change.
const (
	SweepCommand   = "sweep"
	WaitCommand    = "wait-for-load-balancers"
	VolumesCommand = "wait-for-volumes"
	Variable       = "DRYDOCK_HOOK"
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
	Session
}

// Session is how a role is assumed. Both fields may be empty.
type Session struct {
	ExternalID  string `json:"external_id,omitempty"`
	SessionName string `json:"session_name,omitempty"`
}

// Caller is who asks for the cluster's tokens.
func (t Target) Caller() eksauth.Caller {
	return eksauth.Caller{Profile: t.Profile, Role: t.Role, ExternalID: t.ExternalID, SessionName: t.SessionName}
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

// Volumes is the input of VolumesCommand.
type Volumes Wait

// Input is what a hook is told.
type Input interface{ command() string }

func (Volumes) command() string { return VolumesCommand }
func (Sweep) command() string   { return SweepCommand }
func (Wait) command() string    { return WaitCommand }

const (
	program = "github.com/drydock/drydock/cmd/drydock"
	missing = "These stacks need the drydock program. Put it on PATH (go install " + program + "@latest) " +
		"or set DRYDOCK_BIN to its full path, then run this again."
)

// These files of an output folder lead to the drydock program.
const (
	// ProgramFile names the program that wrote the folder.
	ProgramFile = ".program"
	// ProjectFile names the folder that the cdktf CLI was run in, which may be a Go module that has the program.
	ProjectFile = ".project"
)

// Launcher is the shell command that runs `drydock hook` with its own arguments, in a stack's folder
// or the project's. In a Go module that has the program, it needs no install.
const Launcher = `[ -n "$DRYDOCK_BIN" ] || DRYDOCK_BIN=$(command -v "$(cat ../../` + ProgramFile + ` 2>/dev/null)" || echo drydock); ` +
	`if command -v "$DRYDOCK_BIN" >/dev/null; then exec "$DRYDOCK_BIN" hook "$@"; fi; ` +
	`[ ! -f ../../` + ProjectFile + ` ] || cd "$(cat ../../` + ProjectFile + `)"; ` +
	`if go list ` + program + ` >/dev/null 2>&1; then exec go run ` + program + ` hook "$@"; fi; ` +
	`echo '` + missing + `' >&2; exit 1`

// ownInput is all that a destroy's provisioner may read.
const ownInput = "${jsonencode(self.input)}"

// New creates a hook of a destroy. It has no trigger: a changed input is an update, which runs nothing.
func New(scope cdk.Construct, id string, dependsOn *[]cdktf.ITerraformDependable, input Input) cdktf.TerraformResource {
	return newResource(scope, id, dependsOn, input, "destroy")
}

// OnChange creates a hook that runs in the first deploy, and in each that changes the trigger.
func OnChange(scope cdk.Construct, id string, dependsOn *[]cdktf.ITerraformDependable, input Input, trigger string) cdktf.TerraformResource {
	resource := newResource(scope, id, dependsOn, input, "create")
	resource.AddOverride(new("triggers_replace"), trigger)
	return resource
}

func newResource(scope cdk.Construct, id string, dependsOn *[]cdktf.ITerraformDependable, input Input, when string) cdktf.TerraformResource {
	// cdktf's own class for terraform_data would run Terraform during synthesis.
	resource := cdktf.NewTerraformResource(scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data"), DependsOn: dependsOn})
	var fields map[string]any
	text, _ := json.Marshal(input) // the inputs hold only text and numbers
	_ = json.Unmarshal(text, &fields)
	resource.AddOverride(new("input"), tftext.Tree(fields))
	resource.AddOverride(new("provisioner"), provisioners(input, when, ownInput))
	return resource
}

// Removed makes a hook run although its stack no longer has it. Terraform
// would otherwise drop the resource without a word, having no provisioner for it.
func Removed[In Input](stack cdktf.TerraformStack, address string) {
	var input In
	removed(stack, address, provisioners(input, "destroy", ownInput))
}

func removed(stack cdktf.TerraformStack, address string, provisioners []tfblock.Block) {
	tfblock.Add(stack, "removed-"+address, "removed", tfblock.Block{"from": address, "lifecycle": map[string]bool{"destroy": true}, "provisioner": provisioners})
}

func literal(input Input) string {
	text, _ := json.Marshal(input) // the inputs hold only text and numbers
	return tftext.Escape(string(text))
}

func provisioners(input Input, when, value string) []tfblock.Block {
	return []tfblock.Block{{"local-exec": tfblock.Block{
		"when":        when,
		"quiet":       true,
		"command":     "set -- " + input.command() + "; " + Launcher,
		"environment": map[string]string{Variable: value},
	}}}
}

// Read decodes the value of Variable.
func Read[In Input](text string) (In, error) {
	var input In
	if err := json.Unmarshal([]byte(text), &input); err != nil {
		return input, fmt.Errorf("%s does not hold a hook's input (%w); only Terraform runs this command", Variable, err)
	}
	return input, nil
}
