// Package rights weighs IAM's policies: whom a role trusts, and what it may do to which resource under which conditions.
// The emulator makes no real request, so a part of one may be unknown. A verdict that hangs on such a part is counted as not judged.
package rights

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Request is a call that a role would make, or that would be made to assume it.
type Request struct {
	Action string
	// Resource is an ARN, in which Unknown may stand, or "*" for an action that takes none.
	Resource string
	// Context holds condition keys. One with no values is known to be absent, and of one that is not there nothing is known.
	Context Context
}

// Context holds the values of condition keys.
type Context map[string][]string

func (c Context) lookUp(key string) (values []string, known bool) {
	for name, values := range c {
		if strings.EqualFold(name, key) {
			return values, true
		}
	}
	return nil, false
}

// verdict is ordered, so that min is "and" and max is "or".
type verdict int

const (
	no verdict = iota
	maybe
	yes
)

func (v verdict) not() verdict { return yes - v }

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

func anyOf[T any](items []T, judge func(T) verdict) verdict {
	best := no
	for _, item := range items {
		best = max(best, judge(item))
	}
	return best
}

// oneOrMore is a JSON list that may be written as its only item.
type oneOrMore[T string | scalar | statement] []T

func (l *oneOrMore[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]T)(l))
}

// scalar is a condition's value, which may be written as a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(s))
	}
	*s = scalar(text)
	return nil
}

type statement struct {
	Effect                                   string
	Action, NotAction, Resource, NotResource oneOrMore[string]
	// Principal is an object, or "*".
	Principal json.RawMessage
	Condition map[string]map[string]oneOrMore[scalar]
}

// parse takes a policy as IAM gives it, URL-encoded, or as it is.
func parse(text string) ([]statement, error) {
	if decoded, err := url.PathUnescape(text); err == nil && !json.Valid([]byte(text)) {
		text = decoded
	}
	var policy struct{ Statement oneOrMore[statement] }
	err := json.Unmarshal([]byte(text), &policy)
	return policy.Statement, err
}

// Resources lists what a policy's statements name in Resource and NotResource.
func Resources(document string) (resources []string, _ error) {
	statements, err := parse(document)
	for _, s := range statements {
		resources = slices.Concat(resources, s.Resource, s.NotResource)
	}
	return resources, err
}

func (s statement) coversAction(action string) verdict {
	matches := func(pattern string) verdict { return like(strings.ToLower(pattern), strings.ToLower(action)) }
	if s.NotAction != nil {
		return anyOf(s.NotAction, matches).not()
	}
	return anyOf(s.Action, matches)
}

func (s statement) coversResource(r Request) verdict {
	matches := func(pattern string) verdict {
		return r.Context.expanded(pattern, func(pattern string) verdict { return like(pattern, r.Resource) })
	}
	if s.NotResource != nil {
		return anyOf(s.NotResource, matches).not()
	}
	return anyOf(s.Resource, matches)
}

// decide says whether a request is allowed, and if not, why. covers weighs a statement's resource or its principal.
func decide(statements []statement, r Request, covers func(statement) verdict) (_ verdict, why string) {
	allowed, denied := no, no
	for _, s := range statements {
		action := s.coversAction(r.Action)
		target := min(action, covers(s))
		conditions, failing := s.conditionsHold(r.Context)
		if s.Effect == "Deny" {
			denied = max(denied, min(target, conditions))
			continue
		}
		allowed = max(allowed, min(target, conditions))
		if target != no && conditions == no {
			why = "the condition on " + failing + " does not hold"
		} else if action == yes && why == "" && r.Resource != "" {
			why = "only for other resources than " + r.Resource
		}
	}
	if denied == yes {
		why = "a statement denies it"
	}
	return min(allowed, denied.not()), why
}
