package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/apigate"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// APIGateProps configure an APIGate.
type APIGateProps struct {
	Cluster     Cluster
	Credentials Credentials
	// TimeoutSeconds is how long to wait, up to an hour. Default: 180.
	TimeoutSeconds int

	DependsOn []cdktf.ITerraformDependable
}

// APIGate completes once a cluster's API answers and admits the caller, and
// otherwise fails with the reason. It runs sh, curl and the AWS CLI.
type APIGate struct {
	Construct cdk.Construct
	// Resource is what Kubernetes and Helm resources should depend on.
	Resource cdktf.TerraformResource
}

// NewAPIGate creates the gate for one stack's Kubernetes resources.
func NewAPIGate(scope cdk.Construct, id string, props APIGateProps) (*APIGate, error) {
	cluster, timeout := props.Cluster, cmp.Or(props.TimeoutSeconds, 180)
	var faults fault.List
	cluster.checkConnection(&faults)
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	check.Between(&faults, fault.At("TimeoutSeconds"), timeout, 1, 3600)

	return build(within(scope, nil, props.DependsOn), id, faults, func(s resourceScope) *APIGate {
		gate := s.terraformData("wait", tftext.Escape(cluster.Name))
		gate.AddOverride(new("triggers_replace"), tftext.List([]string{cluster.Endpoint}))
		gate.SetProvisioners(&[]any{&cdktf.LocalExecProvisioner{
			Type:    new("local-exec"),
			Command: tftext.Ptr(apigate.Command),
			Environment: tftext.Map(apigate.Target{
				Name: cluster.Name, Region: cluster.Region, Endpoint: cluster.Endpoint, CertificateAuthority: cluster.CertificateAuthority,
				Proxy: cluster.ProxyURL, Caller: props.Credentials.caller(), WaitSeconds: timeout,
			}.Env()),
		}})
		return &APIGate{Construct: s.scope, Resource: gate}
	})
}
