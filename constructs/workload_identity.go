package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/kubernetes/labels"
	"github.com/drydock/drydock/internal/providers/kubernetes/serviceaccountv1"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// WorkloadIdentityOptions are an entry of `identities` in drydock.yaml.
type WorkloadIdentityOptions struct {
	// Namespace is the service account's namespace. Default: default.
	Namespace string `yaml:"namespace"`
	// ServiceAccount is the account whose pods get the role. Default: the identity's name.
	ServiceAccount string `yaml:"serviceAccount"`
	// Existing says that something else, such as a chart, creates the service
	// account. Default: true for the account named default.
	Existing bool `yaml:"existing"`
	// Binding is how the pods get their IAM role: podIdentity or irsa. Default: podIdentity.
	Binding     Binding `yaml:"binding"`
	Permissions `yaml:",inline"`
	// Labels are Kubernetes labels of the service account.
	Labels map[string]string `yaml:"labels"`

	// RoleArn is a role that you have, used as it is. It must trust the binding. Default: a new role.
	RoleArn string `yaml:"roleArn"`
	// RoleName is the new role's exact name, which cannot change later.
	// Default: a unique one that starts with the cluster's and the account's.
	RoleName string `yaml:"roleName"`
	// PermissionsBoundary is the new role's permissions boundary, by name or ARN. Default: that of `iam`.
	PermissionsBoundary string `yaml:"permissionsBoundary"`
	// TargetRoleArn is a role, in any account, that the pods get in place of their own, which assumes it. It needs Pod Identity.
	// Default: none.
	TargetRoleArn string `yaml:"targetRoleArn"`
	// DisableSessionTags leaves Pod Identity's tags off the sessions. A new role then trusts any association in the account. Default: false.
	DisableSessionTags bool `yaml:"disableSessionTags"`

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
	check.Labels(&faults, fault.At("labels"), o.Labels)
	if o.Existing && len(o.Labels) > 0 {
		faults.Add(fault.At("labels"), "", "cannot go on a service account that something else creates", "set them where it is created")
	}
	o.checkRoles(&faults)
	return faults
}

func (o WorkloadIdentityOptions) checkRoles(faults *fault.List) {
	check.RoleArn.Check(faults, fault.At("roleArn"), o.RoleArn)
	check.RoleArn.Check(faults, fault.At("targetRoleArn"), o.TargetRoleArn)
	checkRoleName(faults, o.RoleName, o.RoleArn)
	boundaryPolicy.Check(faults, fault.At("permissionsBoundary"), o.PermissionsBoundary)
	onlyForNewRole := func(key string, given bool) {
		if given && o.RoleArn != "" {
			faults.Add(fault.At(key), "", "cannot be given to the role in roleArn, which is used as it is", "set that where the role is managed")
		}
	}
	onlyForNewRole("policies", len(o.Policies) > 0)
	onlyForNewRole("allow", len(o.Allow) > 0)
	onlyForNewRole("permissionsBoundary", o.PermissionsBoundary != "")
	onlyForPodIdentity := func(key string, given bool) {
		if given && o.Binding == Irsa {
			faults.Add(fault.At(key), "", "is a setting of Pod Identity, and the binding is irsa", "remove one of the two")
		}
	}
	onlyForPodIdentity("targetRoleArn", o.TargetRoleArn != "")
	onlyForPodIdentity("disableSessionTags", o.DisableSessionTags)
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
	// Resource is the aws_iam_role, or nil if the role was given.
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
		i := s.workloadIdentity(props.Cluster, options)
		i.permit(options.Permissions)
		built := &WorkloadIdentity{
			Construct: s.scope, Namespace: options.Namespace, ServiceAccount: options.ServiceAccount,
			RoleName: i.name, RoleArn: i.arn, Annotations: i.annotations(), Ready: i.bind(), Resource: i.resource,
			Existing: options.Existing,
		}
		if !options.Existing {
			built.Ready = append(built.Ready, s.using(props.KubernetesProvider).serviceAccount(options, built.Annotations))
		}
		return built
	})
}

func (s resourceScope) workloadIdentity(cluster Cluster, o WorkloadIdentityOptions) *identity {
	i := &identity{
		site: s, cluster: cluster, account: serviceAccount{o.Namespace, o.ServiceAccount}, binding: o.Binding,
		targetRoleArn: o.TargetRoleArn, untagged: o.DisableSessionTags,
	}
	if o.RoleArn != "" {
		i.role = existingRole(o.RoleArn)
		return i
	}
	i.createRole(roleSettings{exactName: o.RoleName, boundary: o.PermissionsBoundary})
	if o.TargetRoleArn != "" {
		i.allow("target-role", iampolicy.Statement{Action: []string{"sts:AssumeRole", "sts:TagSession"}, Resource: []string{o.TargetRoleArn}})
	}
	return i
}

// serviceAccount keeps the labels apart, as a namespace does, so that those which others add are left alone.
func (s resourceScope) serviceAccount(o WorkloadIdentityOptions, annotations map[string]string) dependable {
	account := serviceaccountv1.NewServiceAccountV1(s.scope, new("account"), &serviceaccountv1.ServiceAccountV1Config{
		Provider: s.provider, DependsOn: s.after(), Lifecycle: ignoring(labelsPath),
		Metadata: &serviceaccountv1.ServiceAccountV1Metadata{
			Name: &o.ServiceAccount, Namespace: &o.Namespace, Annotations: tftext.Map(annotations),
		},
	})
	if len(o.Labels) == 0 {
		return account
	}
	return labels.NewLabels(s.scope, new("labels"), &labels.LabelsConfig{
		Provider: s.provider, DependsOn: s.after(account),
		ApiVersion: new("v1"), Kind: new("ServiceAccount"), Metadata: &labels.LabelsMetadata{Name: &o.ServiceAccount, Namespace: &o.Namespace},
		Labels: tftext.Map(o.Labels), Force: true,
	})
}
