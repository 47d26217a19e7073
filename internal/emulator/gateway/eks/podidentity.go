package eks

import (
	"cmp"
	"context"
	"net/http"
	"time"
)

type associationSpec struct {
	tagged
	Namespace          string `json:"namespace"`
	ServiceAccount     string `json:"serviceAccount"`
	RoleARN            string `json:"roleArn"`
	TargetRoleARN      string `json:"targetRoleArn,omitempty"`
	DisableSessionTags bool   `json:"disableSessionTags"`
}

type association struct {
	associationSpec
	ID          string `json:"associationId"`
	ARN         string `json:"associationArn"`
	ClusterName string `json:"clusterName"`
	OwnerARN    string `json:"ownerArn,omitempty"`
	CreatedAt   int64  `json:"createdAt"`

	effective time.Time
}

// associationDelay is the least of what users have measured. EKS's reference says "several seconds".
const associationDelay = 5 * time.Second

// Association gives the pods of a service account a role.
type Association struct {
	Namespace, ServiceAccount, RoleARN string
	DisableSessionTags                 bool
	// Effective is when pods begin to be given it, as they are admitted. It is zero for an add-on's own, whose pods EKS starts itself.
	Effective time.Time
}

// Associations lists those of a cluster.
func (s *Service) Associations(name string) (all []Association) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.clusters[name]; c != nil {
		for _, id := range names(c.associations) {
			a := c.associations[id]
			all = append(all, Association{a.Namespace, a.ServiceAccount, a.RoleARN, a.DisableSessionTags, a.effective})
		}
	}
	return all
}

// DelayAssociations sets how long new associations take to work.
func (s *Service) DelayAssociations(delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.associationDelay = delay
}

func (c *cluster) association(r *http.Request) (*association, error) {
	return find(c.associations, "association", r.PathValue("id"))
}

func (s *Service) routePodIdentity() {
	const all, one = "/pod-identity-associations", "/pod-identity-associations/{id}"
	routeIn(s, "POST", all, "association", func(c *cluster, r *http.Request, spec associationSpec) (*association, error) {
		a, err := s.associate(r.Context(), c, spec)
		if err == nil {
			a.effective = time.Now().Add(s.associationDelay)
		}
		return a, err
	})
	routeIn(s, "GET", all, "associations", listAssociations)
	routeIn(s, "GET", one, "association", func(c *cluster, r *http.Request, _ none) (*association, error) {
		return c.association(r)
	})
	routeIn(s, "POST", one, "association", func(c *cluster, r *http.Request, change associationSpec) (*association, error) {
		a, err := c.association(r)
		if err == nil {
			a.RoleARN = cmp.Or(change.RoleARN, a.RoleARN)
			a.TargetRoleARN, a.DisableSessionTags = change.TargetRoleARN, change.DisableSessionTags
		}
		return a, err
	})
	routeIn(s, "DELETE", one, "association", func(c *cluster, r *http.Request, _ none) (*association, error) {
		a, err := c.association(r)
		delete(c.associations, r.PathValue("id"))
		return a, err
	})
}

func (s *Service) associate(ctx context.Context, c *cluster, spec associationSpec) (*association, error) {
	for _, other := range c.associations {
		if other.Namespace == spec.Namespace && other.ServiceAccount == spec.ServiceAccount {
			return nil, inUse("Association already exists: %s", other.ID)
		}
	}
	if err := s.account.CheckServiceRole(ctx, spec.RoleARN, "pods.eks", "sts:AssumeRole", "sts:TagSession"); err != nil {
		return nil, invalidParameter("Trust policy of the role provided is invalid: %v", err)
	}
	id := "a-" + newID()[:17]
	c.associations[id] = &association{
		associationSpec: spec,
		ID:              id,
		ARN:             s.place.ARN("eks", "podidentityassociation/"+c.Name+"/"+id),
		ClusterName:     c.Name,
		CreatedAt:       now(),
	}
	return c.associations[id], nil
}

func listAssociations(c *cluster, r *http.Request, _ none) ([]*association, error) {
	namespace, account := r.URL.Query().Get("namespace"), r.URL.Query().Get("serviceAccount")
	found := []*association{}
	for _, id := range names(c.associations) {
		a := c.associations[id]
		if cmp.Or(namespace, a.Namespace) == a.Namespace && cmp.Or(account, a.ServiceAccount) == a.ServiceAccount {
			found = append(found, a)
		}
	}
	return found, nil
}
