package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/kubernetes/serviceaccountv1"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// WorkloadIdentityOptions are an entry of `identities` in drydock.yaml.
type WorkloadIdentityOptions struct {
	// Namespace holds the service account. Default: default.
	Namespace string `yaml:"namespace"`
	// ServiceAccount is the account whose pods get the role. Default: the identity's name.
	ServiceAccount string `yaml:"serviceAccount"`
	// Existing says that something else, such as a chart, creates the service
	// account. Default: true for the account named default.
	Existing bool `yaml:"existing"`
	// Binding is podIdentity or irsa. Default: podIdentity.
	Binding     Binding `yaml:"binding"`
	Permissions `yaml:",inline"`
	// RenamedFrom is the key that the entry had when it was deployed. The identity keeps its role and its service account for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

// WithDefaults returns the options with every default filled in for the named identity.
func (o WorkloadIdentityOptions) WithDefaults(name string) WorkloadIdentityOptions {
	o.Namespace = cmp.Or(o.Namespace, "default")
	o.ServiceAccount = cmp.Or(o.ServiceAccount, o.RenamedFrom, name)
	o.Existing = o.Existing || o.ServiceAccount == "default"
	o.Binding = cmp.Or(o.Binding, PodIdentity)
	return o
}

// Validate reports what is wrong with the options for the named identity.
func (o WorkloadIdentityOptions) Validate(name string) fault.List {
	o = o.WithDefaults(name)
	var faults fault.List
	check.Namespace.Check(&faults, fault.At("namespace"), o.Namespace)
	check.ServiceAccount.Require(&faults, fault.At("serviceAccount"), o.ServiceAccount)
	checkBinding(&faults, o.Binding)
	o.check(&faults)
	return faults
}

// WorkloadIdentityProps configure a WorkloadIdentity.
type WorkloadIdentityProps struct {
	WorkloadIdentityOptions
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// KubernetesProvider creates the service account. An existing one needs none.
	KubernetesProvider cdktf.TerraformProvider
	DependsOn          []cdktf.ITerraformDependable
}

// WorkloadIdentity is an IAM role for the pods of one service account in one
// cluster. Give it to a Chart, or make your own pods depend on Ready.
type WorkloadIdentity struct {
	Construct                 cdk.Construct
	Namespace, ServiceAccount string
	RoleName, RoleArn         string
	// Existing says that the service account is not this construct's to create.
	Existing bool
	// Annotations must be on an existing service account. Only IRSA has any.
	Annotations map[string]string
	// Ready must precede the pods: one that starts too early never gets credentials.
	Ready []cdktf.ITerraformDependable
	// Resource is the aws_iam_role.
	Resource cdktf.TerraformResource
}

// chartValues name the service account to a chart, which creates it if nothing else does.
func (w *WorkloadIdentity) chartValues() Values {
	values := Values{"create": w.Existing && w.ServiceAccount != "default", "name": w.ServiceAccount}
	if w.Existing && len(w.Annotations) > 0 {
		values["annotations"] = w.Annotations
	}
	return values
}

// NewWorkloadIdentity creates the role, its binding and, unless it exists, the
// service account. The construct's id is the identity's name.
func NewWorkloadIdentity(scope cdk.Construct, id string, props WorkloadIdentityProps) (*WorkloadIdentity, error) {
	id = cmp.Or(props.RenamedFrom, id)
	faults := props.Validate(id)
	props.Cluster.checkIdentity(&faults)
	props.Cluster.checkBindable(&faults, props.Binding)
	options := props.WithDefaults(id)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *WorkloadIdentity {
		i := s.newIdentity(props.Cluster, serviceAccount{options.Namespace, options.ServiceAccount}, options.Binding)
		i.permit(options.Permissions)
		built := &WorkloadIdentity{
			Construct: s.scope, Namespace: options.Namespace, ServiceAccount: options.ServiceAccount,
			RoleName: i.name, RoleArn: i.arn, Annotations: i.annotations(), Ready: i.bind(), Resource: i.resource,
			Existing: options.Existing,
		}
		if !options.Existing {
			built.Ready = append(built.Ready, serviceaccountv1.NewServiceAccountV1(s.scope, new("account"), &serviceaccountv1.ServiceAccountV1Config{
				Provider: props.KubernetesProvider, DependsOn: s.after(), Lifecycle: ignoring(labelsPath),
				Metadata: &serviceaccountv1.ServiceAccountV1Metadata{
					Name: &options.ServiceAccount, Namespace: &options.Namespace, Annotations: tftext.Map(built.Annotations),
				},
			}))
		}
		return built
	})
}
