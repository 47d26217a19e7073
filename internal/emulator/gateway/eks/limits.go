package eks

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/instances"
)

// oldestMinor is the oldest version that a live cluster might have. One that
// has merely aged is let in, so that the change which upgrades it can be rehearsed.
const oldestMinor = 30

// lastAL2Minor is the last version that has images of Amazon Linux 2.
const lastAL2Minor = 32

// barredZones have no EKS control plane.
var barredZones = []string{"use1-az3", "usw1-az2", "cac1-az3"}

func (spec *clusterSpec) check(network Network) error {
	if minor(spec.Version) < oldestMinor {
		return invalidParameter("unsupported Kubernetes version %s", spec.Version)
	}
	if len(network.Zones) < 2 {
		return invalidParameter("Subnets specified must be in at least two different AZs")
	}
	if len(spec.VPC.SecurityGroupIDs) > 5 {
		return invalidParameter("You can specify up to five security groups")
	}
	for _, zone := range network.Zones {
		if slices.Contains(barredZones, zone) {
			refusal := invalidParameter("Cannot create cluster '%s' because EKS does not support creating control plane instances in %s", spec.Name, zone)
			refusal.code = "UnsupportedAvailabilityZoneException"
			return refusal
		}
	}
	services, err := netip.ParsePrefix(spec.Network.ServiceCIDR)
	switch {
	case err != nil || !services.Addr().IsPrivate() || services.Bits() < 12 || services.Bits() > 24:
		return invalidParameter("The service CIDR %s must be a private range between /12 and /24", spec.Network.ServiceCIDR)
	case services.Overlaps(network.CIDR):
		return invalidParameter("The service CIDR %s overlaps with the VPC's CIDR %s", services, network.CIDR)
	case !*spec.VPC.PublicAccess && !*spec.VPC.PrivateAccess:
		return invalidParameter("Private and public endpoint access cannot be false")
	}
	return nil
}

// checkFamily takes the request before its defaults.
func (spec *clusterSpec) checkFamily(network Network) error {
	switch {
	case spec.Network.IPFamily != "ipv6":
	case spec.Network.ServiceCIDR != "":
		return invalidParameter("A service IPv4 CIDR cannot be given for a cluster of the IP family ipv6")
	case len(network.IPv4Only) > 0:
		return invalidParameter("The subnets %v have no IPv6 CIDR block, which the IP family ipv6 needs", network.IPv4Only)
	}
	return nil
}

func (s Scaling) check() error {
	switch {
	case s.Min != nil && s.Desired != nil && *s.Min > *s.Desired:
		return invalidParameter("Minimum capacity %d can't be greater than desired size %d", *s.Min, *s.Desired)
	case s.Max != nil && s.Desired != nil && *s.Desired > *s.Max:
		return invalidParameter("Desired capacity %d can't be greater than max size %d", *s.Desired, *s.Max)
	}
	return nil
}

// check takes nil, for a request that leaves the settings as they are.
func (u *updateConfig) check(s Scaling) error {
	if u != nil && s.Max != nil && u.MaxUnavailable > *s.Max {
		return invalidParameter("max-unavailable must be within the range 1 and max size of the node group")
	}
	return nil
}

func (spec *nodeGroupSpec) check(c *cluster, template Template) error {
	if minor(spec.Version) > minor(c.Version) {
		return invalidParameter("Nodegroup Kubernetes version should be equal to or lower than the cluster's, %s", c.Version)
	}
	if strings.HasPrefix(spec.AMIType, "AL2_") && minor(spec.Version) > lastAL2Minor {
		return invalidParameter("AMI Type %s is only supported for kubernetes versions 1.%d or earlier", spec.AMIType, lastAL2Minor)
	}
	for _, name := range append([]string{template.InstanceType}, spec.InstanceTypes...) {
		facts, known := instances.Lookup(name)
		if known && spec.AMIType != customAMI && (facts.Architecture == "arm64") != strings.Contains(spec.AMIType, "ARM_64") {
			return invalidParameter("[%s] is not a valid instance type for requested amiType %s", name, spec.AMIType)
		}
	}
	return cmp.Or(spec.Scaling.check(), spec.checkRelease())
}
