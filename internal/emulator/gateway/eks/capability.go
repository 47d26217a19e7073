package eks

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

type capabilitySpec struct {
	tagged
	Name          string `json:"capabilityName"`
	Type          string `json:"type"`
	Role          string `json:"roleArn"`
	OnDelete      string `json:"deletePropagationPolicy"`
	Configuration *struct {
		ArgoCD *argoCD `json:"argoCd,omitempty"`
	} `json:"configuration,omitempty"`
}

type argoCD struct {
	Namespace      string `json:"namespace"`
	IdentityCenter struct {
		Instance string `json:"idcInstanceArn"`
		Region   string `json:"idcRegion"`
	} `json:"awsIdc"`
	RoleMappings  json.RawMessage `json:"rbacRoleMappings,omitempty"`
	NetworkAccess json.RawMessage `json:"networkAccess,omitempty"`
	ServerURL     string          `json:"serverUrl"`
}

type capability struct {
	capabilitySpec
	ARN         string `json:"arn"`
	ClusterName string `json:"clusterName"`
	Status      string `json:"status"`
	Version     string `json:"version"`
	CreatedAt   int64  `json:"createdAt"`
	Health      health `json:"health"`
}

func (c *cluster) capability(r *http.Request, _ none) (*capability, error) {
	return find(c.capabilities, "capability", r.PathValue("capability"))
}

func (s *Service) routeCapabilities() {
	const all, one = "/capabilities", "/capabilities/{capability}"
	routeIn(s, "POST", all, "capability", s.createCapability)
	routeIn(s, "GET", all, "capabilities", func(c *cluster, _ *http.Request, _ none) ([]*capability, error) {
		return sorted(c.capabilities), nil
	})
	routeIn(s, "GET", one, "capability", (*cluster).capability)
	routeIn(s, "DELETE", one, "capability", func(c *cluster, r *http.Request, _ none) (*capability, error) {
		found, err := c.capability(r, none{})
		if err == nil {
			delete(c.capabilities, found.Name)
			found.Status = "DELETING"
		}
		return found, err
	})
}

func (s *Service) createCapability(c *cluster, r *http.Request, spec capabilitySpec) (*capability, error) {
	for _, other := range c.capabilities {
		if other.Name == spec.Name || other.Type == spec.Type {
			return nil, inUse("The cluster already has the capability %s, of the type %s", other.Name, other.Type)
		}
	}
	if c.Access.AuthenticationMode == configMapMode {
		return nil, invalidRequest("A capability needs the authentication mode API or API_AND_CONFIG_MAP")
	}
	if err := s.account.CheckServiceRole(r.Context(), spec.Role, "capabilities.eks", "sts:AssumeRole", "sts:TagSession"); err != nil {
		return nil, invalidParameter("The capability's role cannot be assumed: %v", err)
	}
	if spec.Type == "ARGOCD" {
		if spec.Configuration == nil || spec.Configuration.ArgoCD == nil {
			return nil, invalidParameter("An Argo CD capability needs a configuration that names an Identity Center instance")
		}
		argo := spec.Configuration.ArgoCD
		argo.Namespace, argo.IdentityCenter.Region = cmp.Or(argo.Namespace, "argocd"), cmp.Or(argo.IdentityCenter.Region, s.place.Region)
		argo.ServerURL = "https://" + newID() + ".invalid"
	}
	s.ledger.Add(unjudged.Addon, "whether the capability %s may do what its resources ask", spec.Type)
	made := &capability{
		capabilitySpec: spec,
		ARN:            s.place.ARN("eks", "capability/"+c.Name+"/"+spec.Type+"/"+spec.Name+"/"+newID()),
		ClusterName:    c.Name,
		Status:         statusActive,
		Version:        "0.0.0-rehearsal",
		CreatedAt:      now(),
	}
	c.capabilities[spec.Name] = made
	_, _ = s.createAccessEntry(c, accessEntrySpec{Principal: spec.Role}) // unless it has one
	s.enable(c, spec.Type, func(err error) { made.Status, made.Health = "CREATE_FAILED", unhealthy("ClusterUnreachable", err) })
	return made, nil
}
