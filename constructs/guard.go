package constructs

import (
	"cmp"
	"fmt"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/tfblock"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// GuardProps configure a Guard.
type GuardProps struct {
	// Name is the name of the platform, and of its cluster if it has one. No tokens. Required.
	Name string
	// Region is the AWS provider's region. No tokens. Required.
	Region string
	// Credentials are those of the AWS provider and of the backend.
	Credentials Credentials
	// StateCredentials are those of an S3 backend that has a role of its own. Default: Credentials.
	StateCredentials *Credentials
	// Account is the only account that the credentials may belong to. Default: any.
	Account string
	// ProxyURL is the proxy through which the Kubernetes API is reached. Default: none.
	ProxyURL string

	// Protect refuses a change that would delete the stack's data. Default: true.
	Protect *bool
	// RefuseDestroy refuses a destroy of the stack. Default: Protect.
	RefuseDestroy *bool
	// GiveUp lists what may go although Protect is on, each as a refusal names it.
	GiveUp []string
	// SeparateFrom lists the platforms, as name or name/region, of which this one is no renaming.
	SeparateFrom []string
	// Adopted protects every AWS resource at a plain address, as those of Imports are. Default: false.
	Adopted bool
	// Modules protects the data in the stack's modules too. While they hold any, each plan runs a second one. Default: false.
	Modules bool

	// Provider is a local provider, at 2.6.2 or later.
	Provider cdktf.TerraformProvider
}

// Guard compares its stack, and those that follow it, with their state in every plan. It fails the plan if
// a deploy would lose data, lock the deployer out or build what exists. It needs a local or S3
// backend, and the drydock program on PATH or named by DRYDOCK_BIN. Give each stack one.
type Guard struct {
	Construct cdk.Construct
	// Resource is what a destroy stops at.
	Resource cdktf.TerraformResource

	// verdict is the expression of a hook.Verdict.
	verdict string
}

// NewGuard creates the guard of one stack.
func NewGuard(scope cdk.Construct, id string, props GuardProps) (*Guard, error) {
	var faults fault.List
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	check.Region.Require(&faults, fault.At("Region"), props.Region)
	check.Account.Check(&faults, fault.At("Account"), props.Account)
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	state := *cmp.Or(props.StateCredentials, &Credentials{})
	faults.Nest(fault.At("StateCredentials"), state.Validate())
	if tftext.IsToken(fmt.Sprint(props.Name, props.Region, props.Account, props.ProxyURL, props.Credentials, state)) {
		faults.Add(nil, "", "is given a token, and runs before Terraform knows any", "give its settings as text")
	}
	protect := *cmp.Or(props.Protect, new(true))

	return build(within(scope, props.Provider, nil), id, faults, func(s resourceScope) *Guard {
		input := hook.Guard{
			Target: props.Credentials.target(props.Name, props.Region), Account: props.Account, Proxy: props.ProxyURL,
			Protect: protect, GiveUp: props.GiveUp, SeparateFrom: props.SeparateFrom, Adopted: props.Adopted, Modules: props.Modules,
		}
		if props.StateCredentials != nil {
			input.State = new(state.target("", ""))
		}
		if prefix := s.landingZone().Iam.NamePrefix; check.Known(prefix) {
			input.NamePrefix = prefix
		}
		_, verdict := hook.NewGuard(s.scope, "verdict", s.provider, input)
		// Its name is all that Terraform's refusal can say.
		anchor := s.terraformData("set-protect-false-to-destroy", props.Name)
		anchor.SetLifecycle(&cdktf.TerraformResourceLifecycle{PreventDestroy: cmp.Or(props.RefuseDestroy, &protect)})
		return &Guard{Construct: s.scope, Resource: anchor, verdict: verdict}
	})
}

// sizeOf returns the size that the group at a construct path has reached, or else the given one. The guard may be nil.
func (g *Guard) sizeOf(path string, otherwise int) *float64 {
	if g == nil {
		return number(otherwise)
	}
	return cdktf.Token_AsNumber(fmt.Sprintf("${try(%s.sizes[%q], %d)}", g.verdict, path, otherwise))
}

// exists is the expression for whether the cluster has a resource that the state lacks.
func (g *Guard) exists(resource cdktf.TerraformResource) string {
	return fmt.Sprintf("contains(try(%s.existing, []), %q)", g.verdict, *resource.Node().Path())
}

// takeOver imports a resource if it exists. The guard may be nil.
func (g *Guard) takeOver(s resourceScope, resource cdktf.TerraformResource, id string) {
	if g != nil {
		tfblock.Add(s.scope, "take-over", "import", tfblock.Block{
			"for_each": fmt.Sprintf(`${toset(%s ? ["existing"] : [])}`, g.exists(resource)), "to": tfblock.Address(resource), "id": id,
		})
	}
}
