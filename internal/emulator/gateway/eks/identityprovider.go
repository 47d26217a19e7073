package eks

import (
	"net/http"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// identityProvider is an OIDC provider of a cluster's users. It is only stored.
type identityProvider struct {
	tagged
	Name           string            `json:"identityProviderConfigName"`
	ARN            string            `json:"identityProviderConfigArn"`
	ClusterName    string            `json:"clusterName"`
	Status         string            `json:"status"`
	Issuer         string            `json:"issuerUrl"`
	ClientID       string            `json:"clientId"`
	UsernameClaim  string            `json:"usernameClaim,omitempty"`
	UsernamePrefix string            `json:"usernamePrefix,omitempty"`
	GroupsClaim    string            `json:"groupsClaim,omitempty"`
	GroupsPrefix   string            `json:"groupsPrefix,omitempty"`
	RequiredClaims map[string]string `json:"requiredClaims,omitempty"`
}

type withOIDC struct {
	tagged
	OIDC *identityProvider `json:"oidc"`
}

type identityProviderName struct {
	named
	Type string `json:"type"`
}

type identityProviderChoice struct {
	Config identityProviderName `json:"identityProviderConfig"`
}

func (s *Service) routeIdentityProviders() {
	const all = "/identity-provider-configs"
	routeIn(s, "POST", all+"/associate", "update", s.associateIdentityProvider)
	routeIn(s, "GET", all, "identityProviderConfigs", func(c *cluster, _ *http.Request, _ none) ([]identityProviderName, error) {
		list := []identityProviderName{}
		for _, name := range names(c.identityProviders) {
			list = append(list, identityProviderName{named{name}, "oidc"})
		}
		return list, nil
	})
	routeIn(s, "POST", all+"/describe", "identityProviderConfig", func(c *cluster, _ *http.Request, in identityProviderChoice) (withOIDC, error) {
		found, err := find(c.identityProviders, "identity provider", in.Config.Name)
		return withOIDC{OIDC: found}, err
	})
	routeIn(s, "POST", all+"/disassociate", "update", func(c *cluster, _ *http.Request, in identityProviderChoice) (*update, error) {
		_, err := find(c.identityProviders, "identity provider", in.Config.Name)
		delete(c.identityProviders, in.Config.Name)
		return c.recordUpdate("DisassociateIdentityProviderConfig"), err
	})
}

func (s *Service) associateIdentityProvider(c *cluster, _ *http.Request, in withOIDC) (*update, error) {
	provider := in.OIDC
	if provider == nil {
		return nil, invalidParameter("oidc is required")
	}
	if _, exists := c.identityProviders[provider.Name]; exists {
		return nil, inUse("The cluster already has the identity provider %s", provider.Name)
	}
	s.ledger.Add(unjudged.Request, "whether EKS reaches the identity provider %s", provider.Issuer)
	provider.tagged, provider.ClusterName, provider.Status = in.tagged, c.Name, statusActive
	provider.ARN = s.place.ARN("eks", "identityproviderconfig/"+c.Name+"/oidc/"+provider.Name+"/"+newID())
	c.identityProviders[provider.Name] = provider
	return c.recordUpdate("AssociateIdentityProviderConfig"), nil
}
