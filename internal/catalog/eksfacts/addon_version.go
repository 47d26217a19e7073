package eksfacts

import "fmt"

// AddonVersion is the start of a version such as v1.19.2-eksbuild.1.
type AddonVersion struct{ Major, Minor int }

// ParseAddonVersion fails for a text that is no such version.
func ParseAddonVersion(text string) (version AddonVersion, ok bool) {
	_, err := fmt.Sscanf(text, "v%d.%d.", &version.Major, &version.Minor)
	return version, err == nil
}
