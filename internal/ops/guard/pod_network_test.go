package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestALiveClusterKeepsItsPodsAddresses(t *testing.T) {
	ipv6, pods := with(cluster, "2b]}", "2b], ipv6: true}"), with(cluster, "2b]}", "2b], podCidr: 100.64.0.0/16}")
	try(t, pretend.Deployed(t, cluster+unprotected),
		finds("to IPv6", ipv6+unprotected, "refused cluster: is an ipv4 cluster, and EKS cannot switch one to ipv6"),
		quiet("a range for pods", pods+unprotected),
	)
	try(t, pretend.Deployed(t, ipv6), finds("to IPv4", cluster, "refused cluster: is an ipv6 cluster"))
	try(t, pretend.Deployed(t, pods), finds("another range", with(pods, "100.64", "100.65"), "refused network: would delete subnet-"))
}
