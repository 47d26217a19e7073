package eks

import (
	"cmp"
	"context"
	"maps"
	"net/http"

	"github.com/drydock/drydock/internal/emulator/customkinds"
)

type addonSpec struct {
	Name                string `json:"addonName"`
	Version             string `json:"addonVersion"`
	ServiceAccountRole  string `json:"serviceAccountRoleArn,omitempty"`
	ConfigurationValues string `json:"configurationValues,omitempty"`
}

type addonRequest struct {
	addonSpec
	tagged
	Associations []associationSpec `json:"podIdentityAssociations"`
}

type addon struct {
	addonSpec
	tagged
	ARN             string   `json:"addonArn"`
	ClusterName     string   `json:"clusterName"`
	Status          string   `json:"status"`
	CreatedAt       int64    `json:"createdAt"`
	ModifiedAt      int64    `json:"modifiedAt"`
	Health          health   `json:"health"`
	AssociationARNs []string `json:"podIdentityAssociations,omitempty"`
}

func (c *cluster) addon(r *http.Request) (*addon, error) {
	return find(c.addons, "addon", r.PathValue("addon"))
}

func (s *Service) routeAddons() {
	routeIn(s, "POST", "/addons", "addon", s.createAddon)
	routeIn(s, "GET", "/addons", "addons", func(c *cluster, _ *http.Request, _ none) ([]string, error) {
		return names(c.addons), nil
	})
	routeIn(s, "GET", "/addons/{addon}", "addon", func(c *cluster, r *http.Request, _ none) (*addon, error) {
		return c.addon(r)
	})
	routeIn(s, "POST", "/addons/{addon}/update", "update", s.updateAddon)
	routeIn(s, "DELETE", "/addons/{addon}", "addon", s.deleteAddon)
}

func (s *Service) createAddon(c *cluster, r *http.Request, in addonRequest) (*addon, error) {
	if _, exists := c.addons[in.Name]; exists {
		return nil, inUse("Addon already exists.")
	}
	offer, exists := offered(in.Name)
	if !exists {
		return nil, invalidParameter("Addon %s specified is not supported in %s kubernetes version", in.Name, c.Version)
	}
	in.Version = cmp.Or(in.Version, defaultAddonVersion(offer, minor(c.Version)).Name)
	if err := cmp.Or(s.checkAddonVersion(c, offer, in.Version), s.checkAddonValues(c, offer, in.Version, in.ConfigurationValues)); err != nil {
		return nil, err
	}
	a := &addon{
		addonSpec:   in.addonSpec,
		tagged:      in.tagged,
		ARN:         s.place.ARN("eks", "addon/"+c.Name+"/"+in.Name+"/"+newID()),
		ClusterName: c.Name,
		Status:      statusActive,
		CreatedAt:   now(),
		ModifiedAt:  now(),
	}
	if err := s.setAssociations(r.Context(), c, a, in.Associations); err != nil {
		c.dropAssociations(a)
		return nil, err
	}
	c.addons[a.Name] = a
	c.hasCNI = c.hasCNI || a.Name == cniAddon
	if len(customkinds.Of(a.Name)) > 0 {
		s.enable(c, a.Name, func(err error) { a.Status, a.Health = "CREATE_FAILED", unhealthy("InternalFailure", err) })
	}
	// On AWS it would stay DEGRADED, for which the provider waits 20 minutes.
	s.install(c, a.Name, func(err error) { a.Status, a.Health = "CREATE_FAILED", unhealthy(tooFewPods, err) })
	return a, nil
}

const (
	cniAddon   = "vpc-cni"
	tooFewPods = "InsufficientNumberOfReplicas"
)

func (s *Service) install(c *cluster, name string, failed func(error)) {
	s.then(func(ctx context.Context, plane DataPlane) error { return plane.Install(ctx, c.Name, name) }, failed)
}

func (s *Service) uninstall(c *cluster, name string) {
	s.then(func(ctx context.Context, plane DataPlane) error { return plane.Uninstall(ctx, c.Name, name) }, leftOver)
}

func (s *Service) updateAddon(c *cluster, r *http.Request, in addonRequest) (*update, error) {
	a, err := c.addon(r)
	if err != nil {
		return nil, err
	}
	offer, _ := offered(a.Name)
	version, values := cmp.Or(in.Version, a.Version), cmp.Or(in.ConfigurationValues, a.ConfigurationValues)
	if version != a.Version {
		err = cmp.Or(s.checkAddonVersion(c, offer, version), checkAddonStep(a.Name, a.Version, version))
	}
	if err := cmp.Or(err, s.checkAddonValues(c, offer, version, values)); err != nil {
		return nil, err
	}
	if in.Associations != nil {
		if err := s.setAssociations(r.Context(), c, a, in.Associations); err != nil {
			return nil, err
		}
	}
	a.Version, a.ConfigurationValues = version, values
	a.ServiceAccountRole = cmp.Or(in.ServiceAccountRole, a.ServiceAccountRole)
	a.ModifiedAt = now()
	u := c.recordUpdate("AddonUpdate")
	s.install(c, a.Name, u.failAs(tooFewPods))
	return u, nil
}

func (s *Service) deleteAddon(c *cluster, r *http.Request, _ none) (*addon, error) {
	a, err := c.addon(r)
	if err != nil {
		return nil, err
	}
	c.dropAssociations(a)
	delete(c.addons, a.Name)
	if r.URL.Query().Get("preserve") != "true" {
		c.hasCNI = c.hasCNI && a.Name != cniAddon
		s.uninstall(c, a.Name)
	}
	a.Status = "DELETING"
	return a, nil
}

func (s *Service) setAssociations(ctx context.Context, c *cluster, a *addon, specs []associationSpec) error {
	c.dropAssociations(a)
	for _, spec := range specs {
		spec.Namespace = AddonNamespace(a.Name)
		made, err := s.associate(ctx, c, spec)
		if err != nil {
			return err
		}
		made.OwnerARN = a.ARN
		a.AssociationARNs = append(a.AssociationARNs, made.ARN)
	}
	return nil
}

func (c *cluster) dropAssociations(owner *addon) {
	maps.DeleteFunc(c.associations, func(_ string, a *association) bool { return a.OwnerARN == owner.ARN })
	owner.AssociationARNs = nil
}
