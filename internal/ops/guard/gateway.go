package guard

import (
	"context"
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// checkGateway refuses to hand Istio's gateway from one controller to the other. Neither deletes the
// other's load balancer, which would stay and be billed, and whose address would lead nowhere.
func (v *review) checkGateway(context.Context) error {
	const controller, gateway = "aws-load-balancer-controller", "istio-ingressgateway"
	releases := v.State.Of(helmRelease)
	had := slices.ContainsFunc(releases, func(r tfstate.Resource) bool { return r.Text("name") == controller })
	wants := slices.ContainsFunc(v.wanted(helmRelease), func(b *tfmodel.Block) bool { return b.Get("name").Is(controller) })
	for _, r := range releases {
		if had != wants && r.Text("name") == gateway && v.keeps(r) {
			v.refuse(r.Address(), "would leave the gateway's load balancer behind, since the load balancer controller is being switched on or off",
				"First deploy `gateway: none`. Then switch the controller, and put the gateway back; it gets a new address.")
		}
	}
	return nil
}
