package gateway

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
)

// Session is what a role's trust policy demands of whoever assumes it. An empty field demands nothing.
type Session struct{ ExternalID, Name string }

// guardrails are an organisation's rules for its account.
type guardrails struct {
	mu       sync.Mutex
	boundary string
	sessions map[string][]Session
}

// RequireBoundary denies the account's users every role that lacks a policy as its permissions boundary, as a landing zone does.
func (g *Gateway) RequireBoundary(policyARN string) {
	g.guardrails.mu.Lock()
	defer g.guardrails.mu.Unlock()
	g.guardrails.boundary = policyARN
}

// RequireSession lets a role be assumed only in this session, or in another that has been given for it.
func (g *Gateway) RequireSession(roleARN string, session Session) {
	g.guardrails.mu.Lock()
	defer g.guardrails.mu.Unlock()
	if g.guardrails.sessions == nil {
		g.guardrails.sessions = map[string][]Session{}
	}
	g.guardrails.sessions[roleARN] = append(g.guardrails.sessions[roleARN], session)
}

// denial returns nil for a call that the guardrails allow.
// They bind only keys that were issued here, and so not the rehearsal's own set-up.
func (g *Gateway) denial(c *call) *reply {
	caller, issued := g.keys.find(c.keyID)
	if !issued {
		return nil
	}
	action := c.service + ":" + c.action
	resource, why := g.guardrails.objection(c)
	if request, denied := g.lacking(c); denied {
		action, resource, why = request.Action, request.Resource, "no identity-based policy allows the action"
	}
	if why == "" {
		return nil
	}
	denied := c.refuse("AccessDenied", fmt.Sprintf("User: %s is not authorized to perform: %s on resource: %s because %s",
		caller.principal, action, resource, why))
	denied.status = http.StatusForbidden
	return denied
}

func (r *guardrails) objection(c *call) (resource, why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch c.operation {
	case operation{"iam", "CreateRole"}, operation{"iam", "PutRolePermissionsBoundary"}, operation{"iam", "DeleteRolePermissionsBoundary"}:
		if r.boundary != "" && c.form.Get("PermissionsBoundary") != r.boundary {
			return "role " + c.form.Get("RoleName"), "every role must have the permissions boundary " + r.boundary
		}
	case operation{"sts", "AssumeRole"}:
		role := c.form.Get("RoleArn")
		fits := func(s Session) bool {
			return (s.ExternalID == "" || s.ExternalID == c.form.Get("ExternalId")) && (s.Name == "" || s.Name == c.form.Get("RoleSessionName"))
		}
		if allowed := r.sessions[role]; len(allowed) > 0 && !slices.ContainsFunc(allowed, fits) {
			return role, "its trust policy demands another external id or session name"
		}
	}
	return "", ""
}
