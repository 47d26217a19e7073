package eksfacts

import (
	"fmt"
	"strings"
)

// karpenterMinors maps a minor version of Kubernetes to the first minor version of Karpenter 1 that supports it.
var karpenterMinors = map[int]int{30: 0, 31: 0, 32: 2, 33: 5, 34: 6, 35: 9, 36: 13}

// LeastKarpenter returns the first release of Karpenter, such as "1.9", for a version of Kubernetes, or "" if none is known.
func LeastKarpenter(kubernetes string) string {
	minor, _ := Minor(kubernetes)
	if least, known := karpenterMinors[minor]; known {
		return fmt.Sprint("1.", least)
	}
	return ""
}

// KarpenterTooOld reports whether a release is known not to support a version of Kubernetes.
func KarpenterTooOld(release, kubernetes string) bool {
	var major, minor int
	if _, err := fmt.Sscanf(strings.TrimPrefix(release, "v"), "%d.%d.", &major, &minor); err != nil {
		return false
	}
	cluster, _ := Minor(kubernetes)
	least, known := karpenterMinors[cluster]
	return known && (major == 1 && minor < least || major == 0 && cluster > 30)
}
