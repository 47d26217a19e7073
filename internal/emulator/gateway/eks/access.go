package eks

import (
	"cmp"
	"net/http"
)

type accessEntrySpec struct {
	tagged
	Principal string   `json:"principalArn"`
	Type      string   `json:"type"`
	Username  string   `json:"username"`
	Groups    []string `json:"kubernetesGroups,omitempty"`
}

type accessEntry struct {
	accessEntrySpec
	ARN         string `json:"accessEntryArn"`
	ClusterName string `json:"clusterName"`
	CreatedAt   int64  `json:"createdAt"`
	ModifiedAt  int64  `json:"modifiedAt"`

	policies map[string]*accessPolicy
	// byEKS is set if EKS made it for a managed group.
	byEKS bool
}

type accessPolicy struct {
	ARN   string `json:"policyArn"`
	Scope struct {
		Type       string   `json:"type"`
		Namespaces []string `json:"namespaces,omitempty"`
	} `json:"accessScope"`
	AssociatedAt int64 `json:"associatedAt"`
	ModifiedAt   int64 `json:"modifiedAt"`
}

const standardEntry = "STANDARD"

// routeEntry serves an operation on the access entry that the path names.
func routeEntry[In, Out any](s *Service, method, path, key string, operation func(*accessEntry, *http.Request, In) (Out, error)) {
	routeIn(s, method, "/access-entries/{principal}"+path, key, func(c *cluster, r *http.Request, in In) (out Out, err error) {
		entry, err := find(c.accessEntries, "access entry", r.PathValue("principal"))
		if err != nil {
			return out, err
		}
		return operation(entry, r, in)
	})
}

func (s *Service) routeAccess() {
	routeIn(s, "POST", "/access-entries", "accessEntry", func(c *cluster, r *http.Request, spec accessEntrySpec) (*accessEntry, error) {
		if err := s.account.CheckPrincipal(r.Context(), spec.Principal); err != nil {
			// EKS goes on "invalid principal", at which the provider tries again for two minutes.
			return nil, invalidParameter("The specified principalArn is invalid: %v", err)
		}
		return s.createAccessEntry(c, spec)
	})
	routeIn(s, "GET", "/access-entries", "accessEntries", func(c *cluster, _ *http.Request, _ none) ([]string, error) {
		return names(c.accessEntries), nil
	})
	routeEntry(s, "GET", "", "accessEntry", func(entry *accessEntry, _ *http.Request, _ none) (*accessEntry, error) {
		return entry, nil
	})
	routeEntry(s, "POST", "", "accessEntry", func(entry *accessEntry, _ *http.Request, change accessEntrySpec) (*accessEntry, error) {
		entry.Groups, entry.Username = change.Groups, cmp.Or(change.Username, entry.Username)
		return entry, nil
	})
	routeEntry(s, "DELETE", "", "", func(entry *accessEntry, _ *http.Request, _ none) (none, error) {
		delete(s.clusters[entry.ClusterName].accessEntries, entry.Principal)
		return none{}, nil
	})
	routeEntry(s, "POST", "/access-policies", "associatedAccessPolicy", associateAccessPolicy)
	routeEntry(s, "GET", "/access-policies", "associatedAccessPolicies", listAccessPolicies)
	routeEntry(s, "DELETE", "/access-policies/{policy}", "", func(entry *accessEntry, r *http.Request, _ none) (none, error) {
		_, err := find(entry.policies, "access policy", r.PathValue("policy"))
		delete(entry.policies, r.PathValue("policy"))
		return none{}, err
	})
}

func (s *Service) createAccessEntry(c *cluster, spec accessEntrySpec) (*accessEntry, error) {
	if c.Access.AuthenticationMode == configMapMode {
		return nil, invalidRequest("The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.")
	}
	if _, exists := c.accessEntries[spec.Principal]; exists {
		return nil, inUse("The specified access entry resource is already in use on this cluster.")
	}
	spec.Type = cmp.Or(spec.Type, standardEntry)
	spec.Username = cmp.Or(spec.Username, spec.Principal)
	if spec.Type != standardEntry {
		spec.Username, spec.Groups = "system:node:{{EC2PrivateDNSName}}", []string{"system:nodes"}
	}
	if spec.Type == "EC2_WINDOWS" {
		spec.Groups = append(spec.Groups, "eks:kube-proxy-windows")
	}
	c.accessEntries[spec.Principal] = &accessEntry{
		accessEntrySpec: spec,
		ARN:             s.place.ARN("eks", "access-entry/"+c.Name+"/"+newID()),
		ClusterName:     c.Name,
		CreatedAt:       now(),
		ModifiedAt:      now(),
		policies:        map[string]*accessPolicy{},
	}
	return c.accessEntries[spec.Principal], nil
}

func associateAccessPolicy(entry *accessEntry, _ *http.Request, policy accessPolicy) (*accessPolicy, error) {
	if entry.Type != standardEntry && entry.Type != autoNodeEntry {
		return nil, invalidParameter(`This operation can only be performed on Access Entries with a type of "STANDARD".`)
	}
	policy.AssociatedAt, policy.ModifiedAt = now(), now()
	entry.policies[policy.ARN] = &policy
	return &policy, nil
}

func listAccessPolicies(entry *accessEntry, _ *http.Request, _ none) ([]*accessPolicy, error) {
	return sorted(entry.policies), nil
}
