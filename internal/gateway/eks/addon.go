package eks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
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

// addon is a record only: it starts no pods.
type addon struct {
	addonSpec
	tagged
	ARN             string   `json:"addonArn"`
	ClusterName     string   `json:"clusterName"`
	Status          string   `json:"status"`
	CreatedAt       int64    `json:"createdAt"`
	ModifiedAt      int64    `json:"modifiedAt"`
	AssociationARNs []string `json:"podIdentityAssociations,omitempty"`
}

func (c *cluster) addon(r *http.Request) (*addon, error) {
	return find(c.addons, "addon", r.PathValue("addon"))
}

func (s *Service) routeAddons() {
	route(s, "GET /addons/supported-versions", "addons", describeAddonVersions)
	routeIn(s, "POST", "/addons", "addon", s.createAddon)
	routeIn(s, "GET", "/addons", "addons", func(c *cluster, _ *http.Request, _ none) ([]string, error) {
		return names(c.addons), nil
	})
	routeIn(s, "GET", "/addons/{addon}", "addon", func(c *cluster, r *http.Request, _ none) (*addon, error) {
		return c.addon(r)
	})
	routeIn(s, "POST", "/addons/{addon}/update", "update", s.updateAddon)
	routeIn(s, "DELETE", "/addons/{addon}", "addon", deleteAddon)
}

func (s *Service) createAddon(c *cluster, r *http.Request, in addonRequest) (*addon, error) {
	if _, exists := c.addons[in.Name]; exists {
		return nil, inUse("Addon already exists.")
	}
	in.Version = cmp.Or(in.Version, addonVersionFor(c.Version))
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
	return a, nil
}

func (s *Service) updateAddon(c *cluster, r *http.Request, in addonRequest) (*update, error) {
	a, err := c.addon(r)
	if err != nil {
		return nil, err
	}
	if in.Associations != nil {
		if err := s.setAssociations(r.Context(), c, a, in.Associations); err != nil {
			return nil, err
		}
	}
	a.Version = cmp.Or(in.Version, a.Version)
	a.ServiceAccountRole = cmp.Or(in.ServiceAccountRole, a.ServiceAccountRole)
	a.ConfigurationValues = cmp.Or(in.ConfigurationValues, a.ConfigurationValues)
	a.ModifiedAt = now()
	return c.recordUpdate("AddonUpdate"), nil
}

func deleteAddon(c *cluster, r *http.Request, _ none) (*addon, error) {
	a, err := c.addon(r)
	if err != nil {
		return nil, err
	}
	c.dropAssociations(a)
	delete(c.addons, a.Name)
	a.Status = "DELETING"
	return a, nil
}

// addonNamespaces holds the add-ons that do not live in kube-system.
var addonNamespaces = map[string]string{"amazon-cloudwatch-observability": "amazon-cloudwatch", "external-dns": "external-dns"}

func (s *Service) setAssociations(ctx context.Context, c *cluster, a *addon, specs []associationSpec) error {
	c.dropAssociations(a)
	for _, spec := range specs {
		spec.Namespace = cmp.Or(addonNamespaces[a.Name], "kube-system")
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

type addonInfo struct {
	Name     string         `json:"addonName"`
	Versions []addonVersion `json:"addonVersions"`
}

type addonVersion struct {
	Version         string          `json:"addonVersion"`
	Compatibilities []compatibility `json:"compatibilities"`
}

type compatibility struct {
	ClusterVersion string `json:"clusterVersion"`
	Default        bool   `json:"defaultVersion"`
}

// addonVersionFor makes up a version that follows the cluster's, so that an upgrade shows.
func addonVersionFor(kubernetes string) string { return fmt.Sprintf("v%s.0-eksbuild.1", kubernetes) }

// describeAddonVersions knows every name, since the real catalogue cannot be had offline.
func describeAddonVersions(r *http.Request, _ none) ([]addonInfo, error) {
	name, kubernetes := r.URL.Query().Get("addonName"), r.URL.Query().Get("kubernetesVersion")
	if name == "" || minor(kubernetes) == 0 {
		return nil, invalidParameter("the rehearsal's EKS has no catalogue: give an add-on name and a Kubernetes version")
	}
	version := addonVersion{addonVersionFor(kubernetes), []compatibility{{kubernetes, true}}}
	return []addonInfo{{name, []addonVersion{version}}}, nil
}
