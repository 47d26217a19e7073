package preflight

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
)

// Undecided is a rule that applies and could not judge everything, with the first resource at which it could not.
type Undecided struct {
	Rule string `json:"rule"`
	Path string `json:"path"`
	Why  string `json:"why"`
}

// A scope shows each resource that a rule judges to a seer.
type scope func(*subject, seer)

// A seer takes a resource with the reasons why it cannot be judged, each of which is "" if it does not hold.
type seer func(at *block, doubts ...string)

func (r *Report) count(rule Rule, s *subject) {
	applies, first := false, Undecided{Rule: rule.ID}
	rule.scope(s, func(at *block, doubts ...string) {
		applies = true
		doubts = append(doubts, doubtIf(at.Unsure() && rule.Analysis == "order", "a plan alone does not tell all that it waits for"))
		if why := cmp.Or(doubts...); why != "" && first.Why == "" {
			first.Path, first.Why = at.Path(), why
		}
	})
	if applies {
		r.Applied++
	}
	if first.Why != "" {
		r.Undecided = append(r.Undecided, first)
	}
}

func doubtIf(doubtful bool, why string) string {
	if doubtful {
		return why
	}
	return ""
}

func subnetDoubt(place topology.Place) string {
	return doubtIf(len(place.Subnets) == 0 || slices.Contains(place.Subnets, nil), "its subnets are not made here")
}

func groupDoubt(p *platform, place topology.Place) string {
	return doubtIf(len(place.Groups) == 0 || slices.ContainsFunc(place.Groups, func(group *block) bool {
		_, complete := p.Rules(group, topology.Ingress)
		return !complete
	}), "not all the rules of its security groups are made here")
}

func roleDoubt(role *block, rights ...right) string {
	if role == nil {
		return "its role is not made here"
	}
	return doubtIf(slices.ContainsFunc(rights, func(needed right) bool {
		may, _ := topology.May(role, needed)
		return may == topology.Maybe
	}), "not all the policies of its role can be read")
}

// valueDoubt is about arguments of which a part is beyond evaluation. What the apply computes for another resource is no doubt.
func valueDoubt(b *block, arguments ...string) string {
	for _, name := range arguments {
		unknown := false
		b.Get(name).Walk(func(_ []string, scalar value) { unknown = unknown || scalar.Unresolved() })
		if unknown {
			return "its " + name + " is not known before the apply"
		}
	}
	return ""
}
