package constructs

import (
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
)

const externalSecretsImage = "ghcr.io/external-secrets/external-secrets"

var externalSecrets = addon.Descriptor{
	Path:   fault.At("addons", "externalSecrets"),
	ID:     "external-secrets",
	Groups: []string{"external-secrets.io"},
	Chart: addon.Chart{
		Repository: "https://charts.external-secrets.io", Name: "external-secrets", Version: "2.9.0", Release: "external-secrets",
		Images: []addon.Image{
			{Key: "image.repository", Repository: externalSecretsImage, OtherKeys: []string{"global.repository"}},
			{Key: "webhook.image.repository", Repository: externalSecretsImage},
			{Key: "certController.image.repository", Repository: externalSecretsImage},
		},
	},
	Namespace:      "external-secrets",
	ServiceAccount: addon.ServiceAccount{Name: "external-secrets", Key: "serviceAccount"},
	Pods:           addon.Pods{Replicas: 3},
	WebhookPort:    10250,
	TolerationsKey: "global.tolerations",
}

func init() { installer.Register(externalSecrets, ExternalSecretsOptions.resolve) }

// ExternalSecretsOptions are the `addons.externalSecrets` section of drydock.yaml.
type ExternalSecretsOptions struct {
	ControllerOptions `yaml:",inline"`
	// Secrets are what it may read in Secrets Manager: names in the cluster's account and region, or ARNs. A * matches any text.
	Secrets []string `yaml:"secrets"`
	// Parameters are what it may read in Parameter Store, written like `secrets`.
	Parameters []string `yaml:"parameters"`
	// KmsKeyArns are your own keys that encrypt any of them.
	KmsKeyArns []string `yaml:"kmsKeyArns"`
}

var (
	secretPattern = check.NewFormat(`(arn:[\w-]+:secretsmanager:[^:]+:[^:]+:secret:)?[\w/+=.@!*?-]+`,
		"the name or the ARN of a secret", "write it like prod/db or prod/*")
	parameterPattern = check.NewFormat(`(arn:[\w-]+:ssm:[^:]+:[^:]+:parameter/)?[\w/.*?-]+`,
		"the name or the ARN of a parameter", "write it like /prod/db or /prod/*")
)

func (o ExternalSecretsOptions) validateAccess() (faults fault.List) {
	each := func(key string, format check.Format, items []string) {
		check.Each(&faults, fault.At(key), items, func(path fault.Path, item string) { format.Require(&faults, path, item) })
	}
	each("secrets", secretPattern, o.Secrets)
	each("parameters", parameterPattern, o.Parameters)
	each("kmsKeyArns", check.KmsKeyArn, o.KmsKeyArns)
	if len(o.Secrets)+len(o.Parameters) == 0 {
		faults.Warn(fault.At("secrets"), "", "is missing, so the operator can read nothing in AWS", "list secrets or parameters")
	}
	return faults
}

func (o ExternalSecretsOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveController(d, p)
	a.Faults, a.Namespaces = append(a.Faults, o.validateAccess()...), []string{d.Namespace}
	if len(o.Secrets) > 0 {
		a.Endpoints = append(a.Endpoints, "secretsmanager")
	}
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewExternalSecrets(s.Scope, s.ID, ExternalSecretsProps{ExternalSecretsOptions: o, Cluster: cluster, DependsOn: s.DependsOn})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// ExternalSecretsProps configure an ExternalSecrets.
type ExternalSecretsProps struct {
	ExternalSecretsOptions
	Cluster Cluster

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	HelmProvider       cdktf.TerraformProvider
	// DependsOn should name coredns, and the LoadBalancerController if there is one.
	DependsOn []cdktf.ITerraformDependable
}

// ExternalSecrets is the External Secrets Operator, which copies secrets from AWS into Kubernetes.
type ExternalSecrets struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods, or nil if it needs none.
	Role cdktf.TerraformResource
	// Resource is the helm_release. Whatever creates a store or an ExternalSecret should depend
	// on it, so that their finalizers are removed while the operator runs.
	Resource cdktf.TerraformResource
}

// NewExternalSecrets creates the operator in a namespace of its own, with a role that reads what the options list.
func NewExternalSecrets(scope cdk.Construct, id string, props ExternalSecretsProps) (*ExternalSecrets, error) {
	faults, cluster := append(props.validateFor(externalSecrets), props.validateAccess()...), props.Cluster
	cluster.checkIdentity(&faults)
	cluster.checkBindable(&faults, props.Binding)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *ExternalSecrets {
		namespace := s.using(props.KubernetesProvider).namespace(externalSecrets.Namespace, NamespaceOptions{}, nil)
		release := s.waitingFor(namespace.Resource).installController(cluster, controller{
			Descriptor: externalSecrets, options: props.ControllerOptions, helm: props.HelmProvider,
			policyName: "read-secrets", policy: s.externalSecretsPolicy(cluster, props.ExternalSecretsOptions),
		})
		return &ExternalSecrets{Construct: s.scope, Role: s.createdRole(), Resource: release}
	})
}

func (s resourceScope) externalSecretsPolicy(cluster Cluster, o ExternalSecretsOptions) (policy []iampolicy.Statement) {
	allow := func(service, actions string, resources []string) {
		policy = append(policy, iampolicy.Statement{Action: iampolicy.Actions(service+":", actions), Resource: resources})
	}
	// arns takes a token for an ARN, which is what another resource gives.
	arns := func(service string, names []string, resource func(name string) string) (list []string) {
		for _, name := range names {
			if check.Known(name) && !strings.HasPrefix(name, "arn:") {
				name = s.arn(service + ":" + cluster.Region + ":" + *s.caller().AccountId() + ":" + resource(name))
			}
			list = append(list, name)
		}
		return list
	}
	if len(o.Secrets) > 0 {
		// Secrets Manager ends each ARN with six random characters.
		allow("secretsmanager", "DescribeSecret GetResourcePolicy GetSecretValue ListSecretVersionIds",
			arns("secretsmanager", o.Secrets, func(name string) string { return "secret:" + name + "-??????" }))
		// These take no resource. A batch still needs GetSecretValue on each secret.
		allow("secretsmanager", "BatchGetSecretValue ListSecrets", iampolicy.Everything())
	}
	if len(o.Parameters) > 0 {
		allow("ssm", "GetParameter GetParameters GetParametersByPath",
			arns("ssm", o.Parameters, func(name string) string { return "parameter/" + strings.TrimPrefix(name, "/") }))
		allow("ssm", "DescribeParameters", iampolicy.Everything())
	}
	if len(o.KmsKeyArns) > 0 {
		allow("kms", "Decrypt", o.KmsKeyArns)
	}
	return policy
}
