package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/hook"
)

// LoadBalancerWaitProps configure a LoadBalancerWait.
type LoadBalancerWaitProps struct {
	Cluster     Cluster
	Credentials Credentials
	// TimeoutSeconds is how long to wait, up to an hour, before the destroy goes on. Default: 600.
	TimeoutSeconds int

	// DependsOn should name the LoadBalancerController, if there is one.
	DependsOn []cdktf.ITerraformDependable
}

// LoadBalancerWait holds a destroy until the Services, Ingresses and Gateways that are being
// deleted have lost their load balancers, so that their controller outlives them. It deletes
// nothing itself. The destroy needs the AWS CLI, and the drydock program on PATH or named by DRYDOCK_BIN.
type LoadBalancerWait struct {
	Construct cdk.Construct
	// Resource is what charts that make load balancers should depend on.
	Resource cdktf.TerraformResource
}

// NewLoadBalancerWait creates the wait, which does nothing in a deploy.
func NewLoadBalancerWait(scope cdk.Construct, id string, props LoadBalancerWaitProps) (*LoadBalancerWait, error) {
	cluster, timeout := props.Cluster, cmp.Or(props.TimeoutSeconds, 600)
	var faults fault.List
	cluster.checkConnection(&faults)
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	check.Between(&faults, fault.At("TimeoutSeconds"), timeout, 1, 3600)

	return build(within(scope, nil, props.DependsOn), id, faults, func(s resourceScope) *LoadBalancerWait {
		return &LoadBalancerWait{Construct: s.scope, Resource: hook.New(s.scope, "wait", s.after(), cluster.waitInput(props.Credentials, timeout))}
	})
}

func (c Cluster) waitInput(credentials Credentials, timeoutSeconds int) hook.Wait {
	return hook.Wait{
		Target:   credentials.target(c.Name, c.Region),
		Endpoint: c.Endpoint, CertificateAuthority: c.CertificateAuthority, Proxy: c.ProxyURL, TimeoutSeconds: timeoutSeconds,
	}
}
