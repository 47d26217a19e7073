// Package mistakes breaks good platforms, each in one way. Preflight's tests
// and the table in docs/mistakes.md are both made from this list.
package mistakes

import (
	"embed"
	"slices"
)

// Mistake is one way to break a platform, as an escape hatch or someone else's stack might.
type Mistake struct {
	// Row is its line in docs/mistakes.md, or 0 if it has none.
	Row   int
	Title string
	// Platform names a file of platforms/.
	Platform string
	// Rule is the preflight rule that must name it, and Also are those that rightly name what follows from it.
	Rule string
	Also []string
	// Says is a part of the finding.
	Says string
	// Cause is the words by which a rehearsal's refusal must name it. It is empty if a rehearsal does not.
	Cause string
	Break func(*Output)
}

//go:embed platforms
var platforms embed.FS

// Platforms returns the good configurations by name.
func Platforms() map[string]string {
	texts := map[string]string{}
	files, _ := platforms.ReadDir("platforms") // it is embedded
	for _, file := range files {
		text, _ := platforms.ReadFile("platforms/" + file.Name())
		texts[file.Name()[:len(file.Name())-len(".yaml")]] = string(text)
	}
	return texts
}

// All returns every mistake.
func All() []Mistake {
	return slices.Concat(ofNodes, ofClusters, ofWorkloads, ofLustre, ofHyperPod, ofNomad, ofLimits, ofSettings, ofOthers,
		ofPodNetworks, ofFargate, ofWindowsAndSpot, ofNodePools)
}
