package constructs

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// ClusterIdentityOptions say what the control plane's role is called, and who vouches for its users besides IAM.
type ClusterIdentityOptions struct {
	// RoleName is the exact name of the control plane's role, which cannot change later.
	// Default: a unique one that starts with the cluster's.
	RoleName string `yaml:"roleName"`
	// IdentityProvider lets people sign in to Kubernetes through OpenID Connect. Default: none.
	IdentityProvider *IdentityProviderOptions `yaml:"identityProvider"`
}

// IdentityProviderOptions are the `cluster.identityProvider` section of drydock.yaml. Any change associates the provider anew.
type IdentityProviderOptions struct {
	// Name is what EKS calls the provider. Required.
	Name string `yaml:"name"`
	// IssuerURL is the provider's https address, which EKS must reach over the internet. Required.
	IssuerURL string `yaml:"issuerUrl"`
	// ClientID is the audience of its tokens. Required.
	ClientID string `yaml:"clientId"`
	// UsernameClaim is the token's claim that holds the user's name. Default: sub.
	UsernameClaim string `yaml:"usernameClaim"`
	// UsernamePrefix is text to put before the user's name; `-` means none. Default: the issuer's address and #, unless the claim is email.
	UsernamePrefix string `yaml:"usernamePrefix"`
	// GroupsClaim is the token's claim that holds the user's groups. Default: none.
	GroupsClaim string `yaml:"groupsClaim"`
	// GroupsPrefix is text to put before the name of each group. Default: none.
	GroupsPrefix string `yaml:"groupsPrefix"`
	// RequiredClaims are claims that a token must have, with these values.
	RequiredClaims map[string]string `yaml:"requiredClaims"`
}

func (o ClusterIdentityOptions) checkIdentities(faults *fault.List, existingRoleArn string) {
	checkRoleName(faults, o.RoleName, existingRoleArn)
	if o.IdentityProvider != nil {
		faults.Nest(fault.At("identityProvider"), o.IdentityProvider.validate())
	}
}

func (o IdentityProviderOptions) validate() fault.List {
	var faults fault.List
	check.Name.Require(&faults, fault.At("name"), o.Name)
	check.Required(&faults, fault.At("issuerUrl"), o.IssuerURL, "give the address that is the iss claim of the provider's tokens")
	check.URL(&faults, fault.At("issuerUrl"), o.IssuerURL, "https")
	if issuer, err := url.Parse(o.IssuerURL); err == nil && (issuer.RawQuery != "" || strings.Contains(issuer.Path, "/.well-known/")) {
		faults.Add(fault.At("issuerUrl"), o.IssuerURL, "is more than the issuer's address",
			"remove the query, or /.well-known and what follows it")
	}
	check.Required(&faults, fault.At("clientId"), o.ClientID, "give the id that the provider gave to your client")
	checkPrefix := func(key, prefix string) {
		if strings.Contains(prefix, "system:") {
			faults.Add(fault.At(key), prefix, "holds system:, which EKS reserves", "choose another prefix, such as oidc:")
		}
	}
	checkPrefix("usernamePrefix", o.UsernamePrefix)
	checkPrefix("groupsPrefix", o.GroupsPrefix)
	for _, claim := range slices.Sorted(maps.Keys(o.RequiredClaims)) {
		if value := o.RequiredClaims[claim]; claim == "" || len(claim) > 63 || value == "" || len(value) > 253 {
			faults.Add(fault.At("requiredClaims", claim), value, "is not a claim that EKS can require",
				"use 1 to 63 characters for its name, and 1 to 253 for its value")
		}
	}
	return faults
}

// identityProvider follows the first add-ons: it updates the control plane, which takes no other change meanwhile.
func (c clusterBuilder) identityProvider(cluster Cluster, after []dependable) []dependable {
	o := c.IdentityProvider
	if o == nil {
		return nil
	}
	config := cdktf.NewTerraformResource(c.scope, new("identity-provider"), &cdktf.TerraformResourceConfig{
		TerraformResourceType: new("aws_eks_identity_provider_config"), Provider: c.provider, DependsOn: c.after(after...),
	})
	config.AddOverride(new("cluster_name"), cluster.Name)
	for argument, value := range map[string]string{
		"identity_provider_config_name": o.Name, "issuer_url": o.IssuerURL, "client_id": o.ClientID,
		"username_claim": o.UsernameClaim, "username_prefix": o.UsernamePrefix, "groups_claim": o.GroupsClaim, "groups_prefix": o.GroupsPrefix,
	} {
		if value != "" {
			config.AddOverride(new("oidc."+argument), tftext.Escape(value))
		}
	}
	if len(o.RequiredClaims) > 0 {
		config.AddOverride(new("oidc.required_claims"), tftext.Map(o.RequiredClaims))
	}
	return []dependable{config}
}
