package constructs

import (
	"regexp"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tfpatch"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// RegistryOptions are an entry of `registries` in drydock.yaml.
type RegistryOptions struct {
	// URL is the registry's address: oci:// and a host, or the https:// address of a chart repository. ECR needs nothing more: whoever deploys
	// signs in. No tokens. Required.
	URL string `yaml:"url"`
	// Username is the user to sign in as. ECR takes none.
	Username string `yaml:"username"`
	// Password says where that user's password or token is kept.
	Password *SecretOptions `yaml:"password"`
}

var ecrHost = regexp.MustCompile(`^\d{12}\.dkr[.-]ecr(?:-fips)?\.([a-z0-9-]+)\.(?:amazonaws\.com(?:\.cn)?|on\.aws)$`)

// ociHost is "" for a repository that is no OCI registry.
func (o RegistryOptions) ociHost() string {
	address, isOCI := strings.CutPrefix(o.URL, "oci://")
	if host, _, _ := strings.Cut(address, "/"); isOCI {
		return host
	}
	return ""
}

// Validate reports what is wrong with the options.
func (o RegistryOptions) Validate() (faults fault.List) {
	check.Required(&faults, fault.At("url"), o.URL, "give oci:// and the registry's host, or a repository's https:// address")
	check.URL(&faults, fault.At("url"), o.URL, "oci", "https")
	switch isECR := ecrHost.MatchString(o.ociHost()); {
	case isECR && (o.Username != "" || o.Password != nil):
		faults.Add(nil, "", "is ECR, whose passwords last twelve hours", "remove username and password; whoever deploys gets one")
	case !isECR && o.Password == nil:
		faults.Add(fault.At("password"), "", "is missing", "say where it is kept, as in {secret: ci/registry}")
	case !isECR:
		check.Required(&faults, fault.At("username"), o.Username, "give the user whose password it is")
		faults.Nest(fault.At("password"), o.Password.validate())
	}
	return faults
}

// RegistriesProps configure Registries.
type RegistriesProps struct {
	// Registries are under names of your choice.
	Registries map[string]RegistryOptions

	// Provider is an AWS provider, which reads the passwords.
	Provider cdktf.TerraformProvider
	// HelmProvider signs in to the OCI registries. Required.
	HelmProvider cdktf.TerraformProvider
}

// Registries are the credentials for private charts.
type Registries struct {
	Construct cdk.Construct
}

// NewRegistries signs a Helm provider in to the OCI registries, in each plan. The credentials of an https://
// repository go to the releases from it that the stack has already, so call this last, and once for a provider.
func NewRegistries(scope cdk.Construct, id string, props RegistriesProps) (*Registries, error) {
	var faults fault.List
	for _, name := range sortedKeys(props.Registries) {
		check.Name.Require(&faults, fault.At("Registries", name), name)
		faults.Nest(fault.At("Registries", name), props.Registries[name].Validate())
	}
	if props.HelmProvider == nil {
		faults.Add(fault.At("HelmProvider"), "", "is missing", "give the provider of the releases")
	}
	return build(within(scope, props.Provider, nil), id, faults, func(s resourceScope) *Registries {
		var logins []map[string]string
		for _, name := range sortedKeys(props.Registries) {
			// On a release, a password that changes in each plan would upgrade it in each deploy.
			if registry := props.Registries[name]; registry.ociHost() != "" {
				username, password := s.child(name).signIn(registry)
				logins = append(logins, map[string]string{"url": "oci://" + tftext.Escape(registry.ociHost()), "username": username, "password": password})
			} else {
				s.child(name).signInReleases(registry)
			}
		}
		if len(logins) > 0 {
			props.HelmProvider.AddOverride(new("registries"), logins)
		}
		return &Registries{Construct: s.scope}
	})
}

func (s resourceScope) signIn(registry RegistryOptions) (username, password string) {
	ecr := ecrHost.FindStringSubmatch(registry.ociHost())
	if ecr == nil {
		return tftext.Escape(registry.Username), s.readSecret("password", *registry.Password)
	}
	token := s.lookUp("token", "aws_ecr_authorization_token")
	token.AddOverride(new("region"), ecr[1])
	return *token.GetStringAttribute(new("user_name")), *token.GetStringAttribute(new("password"))
}

func (s resourceScope) signInReleases(registry RegistryOptions) {
	var username, password string
	for _, release := range Resources(cdktf.TerraformStack_Of(s.scope), "helm_release") {
		repository, _ := tfpatch.Arguments(release)["repository"].(string)
		if !strings.HasPrefix(repository+"/", strings.TrimSuffix(registry.URL, "/")+"/") {
			continue
		}
		if password == "" {
			username, password = s.signIn(registry)
		}
		release.AddOverride(new("repository_username"), username)
		release.AddOverride(new("repository_password"), password)
	}
}
