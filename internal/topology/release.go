package topology

import (
	"path"
	"slices"
	"strings"
)

// Release is a helm_release.
type Release struct {
	*block
	// Cluster is nil if it is not in this output.
	Cluster *Cluster
	// Chart is the chart's name without its repository or folder.
	Chart string

	documents []value
}

func readRelease(b *block, cluster *Cluster) *Release {
	r := &Release{block: b, Cluster: cluster, Chart: path.Base(b.Get("chart").Text())}
	for _, text := range b.Get("values").Items() {
		r.documents = append(r.documents, text.Document())
	}
	return r
}

// Block returns the helm_release.
func (r *Release) Block() *block { return r.block }

// Namespace is where it is installed.
func (r *Release) Namespace() value { return r.Get("namespace").Or(r.Get("chart").WithText("default")) }

// Value returns what the release sets at a path of keys, after Helm's order of precedence.
func (r *Release) Value(keys ...string) value {
	escaped := make([]string, len(keys))
	for i, key := range keys {
		escaped[i] = strings.ReplaceAll(key, ".", `\.`)
	}
	name := strings.Join(escaped, ".")
	for _, setting := range slices.Concat(r.Get("set").Items(), r.Get("set_sensitive").Items(), r.Get("set_list").Items()) {
		given := setting.Get("name")
		if !given.Known() || given.Is(name) || strings.HasPrefix(given.Text(), name+".") || strings.HasPrefix(given.Text(), name+"[") {
			return setting.Get("value")
		}
	}
	for _, document := range slices.Backward(r.documents) {
		if found := document.Get(keys...); !found.Absent() {
			return found
		}
	}
	return value{}
}
