package stacks

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/platform"
	aws "github.com/drydock/drydock/internal/providers/aws/provider"
	helm "github.com/drydock/drydock/internal/providers/helm/provider"
	kubernetes "github.com/drydock/drydock/internal/providers/kubernetes/provider"
	local "github.com/drydock/drydock/internal/providers/local/provider"
	"github.com/drydock/drydock/internal/synth/eksauth"
	"github.com/drydock/drydock/internal/synth/jsiierr"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// AwsProviderProps configure an AWS provider.
type AwsProviderProps struct {
	constructs.Credentials
	// Region is the AWS region. Default: the environment decides.
	Region string
	// Account is the only account that the provider may touch. Default: any.
	Account string
	// Tags go on every resource that takes tags.
	Tags map[string]string
	// Alias is for a stack with several AWS providers.
	Alias string
}

// NewAwsProvider creates an AWS provider, for an app with no bindings of its own.
func NewAwsProvider(scope cdk.Construct, id string, props AwsProviderProps) (_ cdktf.TerraformProvider, err error) {
	defer jsiierr.Recover(&err)
	config := &aws.AwsProviderConfig{Alias: tftext.Ptr(props.Alias), Region: tftext.Ptr(props.Region), Profile: tftext.Ptr(props.Profile)}
	if props.Account != "" {
		config.AllowedAccountIds = &[]*string{&props.Account}
	}
	if props.AssumeRole != "" {
		config.AssumeRole = []*aws.AwsProviderAssumeRole{
			{RoleArn: &props.AssumeRole, ExternalId: tftext.Ptr(props.ExternalID), SessionName: tftext.Ptr(props.SessionName)},
		}
	}
	if len(props.Tags) > 0 {
		config.DefaultTags = []*aws.AwsProviderDefaultTags{{Tags: tftext.Map(props.Tags)}}
	}
	return aws.NewAwsProvider(scope, &id, config), nil
}

// ClusterProviderProps configure a Kubernetes or Helm provider. Put it in a
// later stack than the cluster: Terraform cannot plan with an unknown endpoint.
type ClusterProviderProps struct {
	constructs.Credentials
	Cluster constructs.Cluster
	// Alias is for a stack with several providers of the kind.
	Alias string
}

// exec gets a new token for each run, since one lasts only 15 minutes.
func (p ClusterProviderProps) exec() (command *string, args *[]*string) {
	name, list := platform.TargetOf(p.Credentials).Caller().Exec(p.Cluster.Name, p.Cluster.Region)
	return &name, tftext.List(list)
}

// NewKubernetesProvider creates a Kubernetes provider that authenticates through the AWS CLI.
func NewKubernetesProvider(scope cdk.Construct, id string, props ClusterProviderProps) (_ cdktf.TerraformProvider, err error) {
	defer jsiierr.Recover(&err)
	command, args := props.exec()
	return kubernetes.NewKubernetesProvider(scope, &id, &kubernetes.KubernetesProviderConfig{
		Alias:                tftext.Ptr(props.Alias),
		Host:                 &props.Cluster.Endpoint,
		ClusterCaCertificate: cdktf.Fn_Base64decode(&props.Cluster.CertificateAuthority),
		ProxyUrl:             tftext.Ptr(props.Cluster.ProxyURL),
		Exec: []*kubernetes.KubernetesProviderExec{
			{ApiVersion: new(eksauth.APIVersion), Command: command, Args: args},
		},
	}), nil
}

// NewHelmProvider creates a Helm provider that authenticates through the AWS CLI.
func NewHelmProvider(scope cdk.Construct, id string, props ClusterProviderProps) (_ cdktf.TerraformProvider, err error) {
	defer jsiierr.Recover(&err)
	command, args := props.exec()
	return helm.NewHelmProvider(scope, &id, &helm.HelmProviderConfig{
		Alias: tftext.Ptr(props.Alias),
		// Helm opens the cached index of every repository that the user has ever added, and fails on one that is missing.
		RepositoryConfigPath: new(".terraform/helm/repositories.yaml"),
		RepositoryCache:      new(".terraform/helm/cache"),
		Kubernetes: &helm.HelmProviderKubernetes{
			Host:                 &props.Cluster.Endpoint,
			ClusterCaCertificate: cdktf.Fn_Base64decode(&props.Cluster.CertificateAuthority),
			ProxyUrl:             tftext.Ptr(props.Cluster.ProxyURL),
			Exec:                 &helm.HelmProviderKubernetesExec{ApiVersion: new(eksauth.APIVersion), Command: command, Args: args},
		},
	}), nil
}

// NewLocalProvider creates the provider that a Guard, and an EksCluster's kubeconfig, need.
func NewLocalProvider(scope cdk.Construct, id string) (_ cdktf.TerraformProvider, err error) {
	defer jsiierr.Recover(&err)
	return local.NewLocalProvider(scope, &id, &local.LocalProviderConfig{}), nil
}
