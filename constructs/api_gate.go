package constructs

import (
	"cmp"
	"strconv"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/apigate"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/tftext"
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
	timeout := cmp.Or(props.TimeoutSeconds, 180)
	var faults fault.List
	props.Cluster.checkConnection(&faults)
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	check.Between(&faults, fault.At("TimeoutSeconds"), timeout, 1, 3600)

	return build(within(scope, nil, props.DependsOn), id, faults, func(s site) *APIGate {
		gate := s.terraformData("wait", tftext.Escape(props.Cluster.Name))
		gate.AddOverride(new("triggers_replace"), tftext.List([]string{props.Cluster.Endpoint}))
		gate.SetProvisioners(&[]any{&cdktf.LocalExecProvisioner{
			Type:    new("local-exec"),
			Command: tftext.Ptr(apigate.Command),
			Environment: tftext.Map(map[string]string{
				apigate.ScriptVariable: apigate.Script,
				"CLUSTER_NAME":         props.Cluster.Name,
				"CLUSTER_REGION":       props.Cluster.Region,
				"CLUSTER_ENDPOINT":     props.Cluster.Endpoint,
				"CLUSTER_CA":           props.Cluster.CertificateAuthority,
				"CLUSTER_PROXY":        props.Cluster.ProxyURL,
				"CALLER_PROFILE":       props.Credentials.Profile,
				"CALLER_ROLE":          props.Credentials.AssumeRole,
				"WAIT_SECONDS":         strconv.Itoa(timeout),
			}),
		}})
		return &APIGate{Construct: s.scope, Resource: gate}
	})
}
