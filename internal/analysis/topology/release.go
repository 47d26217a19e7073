package topology

import (
	"path"
	"slices"
	"strings"
)

// Release is a helm_release.
type Release struct {
	*Block
	// Cluster is nil if it is not in this output.
	Cluster *Cluster
	// Chart is the chart's name without its repository or folder.
	Chart string

	documents []Value
}

func readRelease(b *Block, cluster *Cluster) *Release {
	r := &Release{Block: b, Cluster: cluster, Chart: path.Base(b.Get("chart").Text())}
	for _, text := range b.Get("values").Items() {
		r.documents = append(r.documents, text.Document())
	}
	return r
}

// Namespace is where it is installed.
func (r *Release) Namespace() Value { return r.Get("namespace").Or(r.Get("chart").WithText("default")) }

// Value returns what the release sets at a path of keys, after Helm's order of precedence.
func (r *Release) Value(keys ...string) Value {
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
	return Value{}
}
