package subnetplan

import (
	"net/netip"
	"slices"
	"testing"
)

// Changing any of these would replace the subnets of live networks.
func TestPlan(t *testing.T) {
	for _, test := range []struct {
		vpc             string
		position        int
		private, public string
	}{
		{"10.0.0.0/16", 0, "10.0.0.0/19", "10.0.224.0/22"},
		{"10.0.0.0/16", 1, "10.0.32.0/19", "10.0.228.0/22"},
		{"10.0.0.0/16", 5, "10.0.160.0/19", "10.0.244.0/22"},
		{"10.0.3.4/16", 1, "10.0.32.0/19", "10.0.228.0/22"},
		{"192.168.4.0/22", 2, "192.168.5.0/25", "192.168.7.160/28"},
	} {
		vpc := netip.MustParsePrefix(test.vpc)
		if private, public := Private(vpc, test.position), Public(vpc, test.position); private.String() != test.private || public.String() != test.public {
			t.Errorf("%+v: got %s and %s", test, private, public)
		}
	}
}

func TestSubnetsFitAndNeverOverlap(t *testing.T) {
	for bits := 16; bits <= LongestPrefix; bits++ {
		vpc := netip.PrefixFrom(netip.MustParseAddr("172.31.0.0"), bits)
		var earlier []netip.Prefix
		for position := range MaxZones {
			subnets := []netip.Prefix{Private(vpc, position), Public(vpc, position), Spare(vpc, position)}
			if position < ControlPlaneZones(vpc) {
				subnets = append(subnets, ControlPlane(vpc, position))
			}
			for _, subnet := range subnets {
				if !vpc.Contains(subnet.Addr()) || subnet != subnet.Masked() || subnet.Bits() > 28 || slices.ContainsFunc(earlier, subnet.Overlaps) {
					t.Errorf("%s does not fit in %s beside %s", subnet, vpc, earlier)
				}
				earlier = append(earlier, subnet)
			}
		}
	}
}

func TestAddresses(t *testing.T) {
	if got := Addresses(netip.MustParsePrefix("10.0.0.0/28")); got != 11 {
		t.Errorf("a /28 has %d usable addresses, want 11", got)
	}
}
