package hook

import (
	"encoding/json"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/synth/tftext"
)

// The subcommands of `drydock hook` that guard a platform.
const (
	// GuardCommand runs in every plan.
	GuardCommand = "guard"
	// TeardownCommand is run by the app for `cdktf destroy`.
	TeardownCommand = "teardown"
)

// PreviewVariable is set for a plan that is only shown. The guard has been asked already, and lets it go on to its end.
const PreviewVariable = "DRYDOCK_HOOK_PREVIEW"

// GuardType is the type of the data source that runs GuardCommand.
const GuardType = "local_command"

// Guard is the input of GuardCommand, which finds it in the synthesized stacks.
type Guard struct {
	// Target's Cluster is the platform's name, whether it has a cluster or not.
	Target
	Account string `json:"account"`
	Proxy   string `json:"proxy"`
	// Protect is that of the section which the stack belongs to.
	Protect      bool     `json:"protect"`
	GiveUp       []string `json:"give_up,omitempty"`
	SeparateFrom []string `json:"separate_from,omitempty"`
	Adopted      bool     `json:"adopted,omitempty"`
	// State is who reads the state, if that is not Target. Its Cluster and Region are empty.
	State *Target `json:"state,omitempty"`
	// NamePrefix is that of the landing zone's roles.
	NamePrefix string `json:"name_prefix,omitempty"`
	// Modules says that the stack's modules are judged too.
	Modules bool `json:"modules,omitempty"`
	// Teardown marks a stack that was synthesized only to be destroyed.
	Teardown bool `json:"teardown,omitempty"`
}

// Verdict is what GuardCommand prints. The state keeps the last one that was applied.
type Verdict struct {
	// Refusal says why the stack must not be deployed, or is empty.
	Refusal string `json:"refusal"`
	// Origin names the file that the platform is deployed from.
	Origin string `json:"origin,omitempty"`
	// NamePrefix is Guard's, so that the state remembers it.
	NamePrefix string `json:"name_prefix,omitempty"`
	// Sizes holds, by construct path, the size at which a new group of nodes starts.
	Sizes map[string]int `json:"sizes,omitempty"`
	// Existing lists the construct paths of the namespaces, releases and log groups that are taken over, not created.
	Existing []string `json:"existing,omitempty"`
	// Moving lists the releases, as namespace/name, that one stack lets go for another to take.
	Moving []string `json:"moving,omitempty"`
}

// inputComment begins the script's first line, which holds the input for ReadGuard.
const inputComment = "# drydock "

// ReadGuard returns the input in a command's stdin, if that command is a guard.
func ReadGuard(stdin string) (input Guard, isGuard bool) {
	line, _, _ := strings.Cut(stdin, "\n")
	text, found := strings.CutPrefix(line, inputComment)
	isGuard = found && json.Unmarshal([]byte(text), &input) == nil
	return input, isGuard
}

const staleProgram = "The drydock program is older than these stacks. Install it again, or set DRYDOCK_BIN to a newer one."

// NewGuard creates the data source, and returns it with the expression of its Verdict. A refusal is a
// failed postcondition, which a destroy passes over; what must stop a destroy too fails the command.
func NewGuard(scope cdk.Construct, id string, provider cdktf.TerraformProvider, input Guard) (source cdktf.TerraformDataSource, verdict string) {
	source = cdktf.NewTerraformDataSource(scope, &id, &cdktf.TerraformResourceConfig{TerraformResourceType: new(GuardType), Provider: provider})
	text, _ := json.Marshal(input) // it holds only text and truths
	source.AddOverride(new("command"), "sh")
	// The script is not an argument, since the engine prints those with every error.
	source.AddOverride(new("arguments"), []string{"-s", GuardCommand, "${terraform.workspace}", "${abspath(path.root)}"})
	source.AddOverride(new("stdin"), tftext.Escape(inputComment+string(text)+"\n"+Launcher+"\n"))
	source.AddOverride(new("lifecycle.postcondition"), []map[string]string{{
		"condition":     `${try(jsondecode(self.stdout).refusal == "", false)}`,
		"error_message": `${try(jsondecode(self.stdout).refusal, "` + staleProgram + `")}`,
	}})
	return source, "jsondecode(data." + GuardType + "." + *source.FriendlyUniqueId() + ".stdout)"
}
