// Package eksfacts holds the rules of EKS that both the options and the synthesized output are checked against.
package eksfacts

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/drydock/drydock/internal/catalog/upstream"
)

// OldestMinor is never raised: destroy synthesizes first, so refusing a
// version that a release once accepted would lock its users out.
const OldestMinor = 30

var minorVersion = regexp.MustCompile(`^1\.([1-9]\d{0,2})$`)

// Minor returns the 36 of "1.36".
func Minor(version string) (int, bool) {
	match := minorVersion.FindStringSubmatch(version)
	if match == nil {
		return 0, false
	}
	minor, err := strconv.Atoi(match[1])
	return minor, err == nil
}

// BarsControlPlane reports whether EKS puts no control plane in the zone with this id.
func BarsControlPlane(zoneID string) bool {
	return slices.Contains([]string{"use1-az3", "usw1-az2", "cac1-az3"}, zoneID)
}

// PrefixedAddon returns the add-on whose name is the given one with its prefix restored.
func PrefixedAddon(name string) (string, bool) {
	for _, prefix := range []string{"aws-", "amazon-", "eks-"} {
		if slices.Contains(upstream.AddonNames(), prefix+name) {
			return prefix + name, true
		}
	}
	return "", false
}
