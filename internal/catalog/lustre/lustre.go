// Package lustre knows which kinds and sizes of FSx for Lustre AWS offers.
// Terraform validates none of this, so a wrong one would fail only at apply.
package lustre

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is a deployment type on a storage type.
type Kind struct {
	// Throughputs are in MB/s for each TiB, with the default first. A kind without a choice has none.
	Throughputs []int
	// Versions are Lustre's, newest first.
	Versions []string
	// Links says whether it can be linked to S3.
	Links bool
}

var (
	allVersions = []string{"2.15", "2.12", "2.10"}

	// Kinds holds each offer by deployment type and storage type.
	Kinds = map[string]map[string]Kind{
		"SCRATCH_1": {"SSD": {Versions: allVersions}},
		"SCRATCH_2": {"SSD": {Versions: allVersions, Links: true}},
		"PERSISTENT_1": {
			"SSD": {Throughputs: []int{200, 50, 100}, Versions: allVersions, Links: true},
			"HDD": {Throughputs: []int{12, 40}, Versions: allVersions, Links: true},
		},
		"PERSISTENT_2": {
			"SSD":                 {Throughputs: []int{250, 125, 500, 1000}, Versions: []string{"2.15", "2.12"}, Links: true},
			"INTELLIGENT_TIERING": {Versions: []string{"2.15"}},
		},
	}
)

// Series is some numbers, and every multiple of Step up to Most, if that is set.
type Series struct {
	Extra      []int
	Step, Most int
}

// Capacities returns the sizes in GiB of a kind that has a size.
func Capacities(deployment, storage string, throughput int, efa bool) Series {
	switch {
	case efa:
		return Series{Step: 4_800_000 / max(throughput, 125)}
	case storage == "HDD":
		return Series{Step: 72_000 / max(throughput, 12)}
	case deployment == "SCRATCH_1":
		return Series{Extra: []int{1200, 2400}, Step: 3600}
	default:
		return Series{Extra: []int{1200}, Step: 2400}
	}
}

// MetadataIops returns the rates of metadata operations that can be provisioned.
func MetadataIops(storage string) Series {
	if storage == "INTELLIGENT_TIERING" {
		return Series{Step: 6000, Most: 12000}
	}
	return Series{Extra: []int{1500, 3000, 6000}, Step: 12000, Most: 192000}
}

// Least returns the smallest member.
func (s Series) Least() int {
	if len(s.Extra) > 0 {
		return slices.Min(s.Extra)
	}
	return s.Step
}

// Nearest returns "" for a member, and otherwise its neighbours, as in "2400 or 4800".
func (s Series) Nearest(n int) string {
	members := slices.Clone(s.Extra)
	if s.Step > 0 {
		below := n / s.Step * s.Step
		for _, multiple := range []int{max(below, s.Step), below + s.Step} {
			if s.Most > 0 {
				multiple = min(multiple, s.Most)
			}
			members = append(members, max(multiple, s.Step))
		}
	}
	slices.Sort(members)
	members = slices.Compact(members)
	above, isMember := slices.BinarySearch(members, n)
	if isMember {
		return ""
	}
	var neighbours []string
	for _, member := range members[max(above-1, 0):min(above+1, len(members))] {
		neighbours = append(neighbours, strconv.Itoa(member))
	}
	return strings.Join(neighbours, " or ")
}
