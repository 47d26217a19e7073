// Package topology reads the AWS platform out of synthesized Terraform: its
// clusters and machines, and what can reach what. It knows resource types, not constructs.
package topology

import (
	"slices"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

type (
	// Block is a resource or a data source.
	Block = tfmodel.Block
	// Value is an evaluated argument.
	Value = tfmodel.Value
)

// Verdict is an answer that may have to wait for the apply.
type Verdict uint8

// Verdicts are ordered so that min is "and" and max is "or".
const (
	No Verdict = iota
	Maybe
	Yes
)

// Sure turns a truth into a verdict.
func Sure(truth bool) Verdict {
	if truth {
		return Yes
	}
	return No
}

// noIfKnown is the verdict on something that was not found: No if all that was searched is known, or else Maybe.
func noIfKnown(known bool) Verdict {
	if known {
		return No
	}
	return Maybe
}

// Platform is an output folder.
type Platform struct {
	*tfmodel.Model
	Clusters []*Cluster
	// Fleets are all groups of machines, in a cluster or not.
	Fleets   []*Fleet
	Releases []*Release

	rules map[ruleKey]ruleSet
}

// Read loads a cdktf output folder.
func Read(dir string) (*Platform, error) {
	model, err := tfmodel.Load(dir)
	if err != nil {
		return nil, err
	}
	p := &Platform{Model: model, rules: map[ruleKey]ruleSet{}}
	for _, b := range p.Of(clusterType) {
		p.Clusters = append(p.Clusters, readCluster(b))
	}
	p.readFleets()
	for _, b := range p.Of("helm_release") {
		p.Releases = append(p.Releases, readRelease(b, p.ClusterOf(b)))
	}
	for _, c := range p.Clusters {
		c.Fleets = Where(p.Fleets, func(f *Fleet) bool { return f.Cluster == c })
		c.Releases = Where(p.Releases, func(r *Release) bool { return r.Cluster == c })
	}
	return p, nil
}

// Where returns the items that pass a test.
func Where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}
