package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestTheGatewayStaysWithTheControllerThatMadeItsBalancer(t *testing.T) {
	const (
		plain      = nodes + "addons: {istio: {gateway: public}}\n"
		controlled = nodes + "addons: {loadBalancerController: {}, istio: {gateway: public}}\n"
		leaves     = "refused addons.istio: would leave the gateway's load balancer behind"
	)
	try(t, pretend.Deployed(t, plain),
		finds("switched on", controlled, leaves),
		quiet("switched on with no gateway", with(controlled, "public", "none")),
	)
	try(t, pretend.Deployed(t, controlled), quiet("unchanged", controlled), finds("switched off", plain, leaves))
}
