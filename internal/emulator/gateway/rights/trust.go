package rights

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// Principal is who assumes a role: one of AWS's services, or the subject of an OIDC provider.
type Principal struct {
	// Service is like "ec2".
	Service string
	// Federated is the provider's ARN.
	Federated string
	// Context is what the request to assume the role carries.
	Context Context
}

func (p Principal) String() string {
	if p.Service != "" {
		return p.Service + ".amazonaws.com"
	}
	return p.Federated
}

func (s statement) names(p Principal) verdict {
	var named struct{ Service, Federated oneOrMore[string] }
	if json.Unmarshal(s.Principal, &named) != nil {
		return verdictOf(string(s.Principal) == `"*"`)
	}
	return verdictOf(slices.ContainsFunc(slices.Concat(named.Service, named.Federated), func(name string) bool {
		return strings.TrimSuffix(name, ".cn") == p.String()
	}))
}

// CheckTrust says why a principal cannot take those actions on the role.
func (r Role) CheckTrust(p Principal, actions ...string) error {
	return r.checkTrust(p, actions, func(action string) {
		r.ledger.Add(unjudged.Policy, "whether the conditions of the role %s let %s take %s", r.Name, p, action)
	})
}

// CheckMayTrust is CheckTrust for a principal whose request is yet to be made, and whose conditions are weighed then.
func (r Role) CheckMayTrust(p Principal, actions ...string) error {
	return r.checkTrust(p, actions, func(string) {})
}

func (r Role) checkTrust(p Principal, actions []string, unsure func(action string)) error {
	for _, action := range actions {
		switch trusted, why := decide(r.trust, Request{Action: action, Context: p.Context}, func(s statement) verdict { return s.names(p) }); trusted {
		case maybe:
			unsure(action)
		case no:
			return fmt.Errorf("the role %s does not trust %s with %s%s", r.Name, p, action, strings.TrimSuffix(": "+why, ": "))
		}
	}
	return nil
}
