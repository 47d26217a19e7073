package charts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/customkinds"
)

// kindUse finds an apiVersion with a group and the kind that follows it, in YAML, HCL or JSON.
var kindUse = regexp.MustCompile(`\bapiVersion"?\s*[:=]\s*["']?([a-z0-9-]+(?:\.[a-z0-9-]+)+)/v\w+["']?,?\s*"?kind"?\s*[:=]\s*["']?([A-Z]\w+)`)

// ownGroup finds the group of a CustomResourceDefinition that the code brings itself.
var ownGroup = regexp.MustCompile(`(?s)kind"?\s*[:=]\s*["']?CustomResourceDefinition\b.*?\bgroup"?\s*[:=]\s*["']?([a-z0-9.-]+)`)

// builtIn holds those of Kubernetes's own groups that have a dot.
var builtIn = regexp.MustCompile(`^([a-z]+|rbac\.authorization|flowcontrol\.apiserver|client\.authentication|.*\.config)\.k8s\.io$|^node\.eks\.aws$`)

// Expect notes the custom kinds that a file uses. If nothing known defines one, a chart that could not be had may,
// so each placeholder defines it.
func (s *Supplier) Expect(text []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, match := range ownGroup.FindAllSubmatch(text, -1) {
		s.ownGroups = append(s.ownGroups, string(match[1]))
	}
	for _, match := range kindUse.FindAllSubmatch(text, -1) {
		kind := customkinds.Kind{Group: string(match[1]), Name: string(match[2])}
		kind.ClusterWide = strings.HasPrefix(kind.Name, "Cluster") || strings.HasSuffix(kind.Name, "Class")
		if !builtIn.MatchString(kind.Group) && !customkinds.Known(kind) && !slices.Contains(s.expected, kind) {
			s.expected = append(s.expected, kind)
		}
	}
}

// guessedKinds is called with the supplier locked.
func (s *Supplier) guessedKinds() []customkinds.Kind {
	return slices.DeleteFunc(slices.Clone(s.expected), func(kind customkinds.Kind) bool { return slices.Contains(s.ownGroups, kind.Group) })
}
