package place

import (
	"crypto/md5"
	"fmt"
	"regexp"
	"strings"
)

// namedSection matches the names of resources that belong to an entry with a key of the user's.
var namedSection = regexp.MustCompile(`^(charts|manifests|namespaces|identities|(?:self-)?managed|fargate|eks_access|lustre_repositories|eks)_(.+)$`)

// unabridged puts back the part of a path that cdktf has left out of a name because the part before
// ends in it, as with the group of worker-group. The digest is of the whole path, and so tells which.
func unabridged(name, digest string) string {
	match := namedSection.FindStringSubmatch(name)
	if match == nil {
		return name
	}
	section, rest := match[1], match[2]
	fits := func(key, leaf string) bool {
		sum := md5.Sum([]byte(strings.ReplaceAll(section, "_", "/") + "/" + key + "/" + leaf))
		return fmt.Sprintf("_%.4X", sum) == digest
	}
	for i := range rest {
		if fits(rest, rest[i:]) {
			return name + "_" + rest[i:]
		}
	}
	for i := range section {
		if fits(section[i:], rest) {
			return section + "_" + section[i:] + "_" + rest
		}
	}
	return name
}
