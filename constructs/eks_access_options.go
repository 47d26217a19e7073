package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/rename"
)

// AccessPolicy is one of EKS's access policies.
type AccessPolicy string

// The access policies.
const (
	AccessClusterAdmin AccessPolicy = "clusterAdmin"
	AccessAdmin        AccessPolicy = "admin"
	AccessEdit         AccessPolicy = "edit"
	AccessView         AccessPolicy = "view"
)

var accessPolicyNames = map[AccessPolicy]string{
	AccessClusterAdmin: "AmazonEKSClusterAdminPolicy",
	AccessAdmin:        "AmazonEKSAdminPolicy",
	AccessEdit:         "AmazonEKSEditPolicy",
	AccessView:         "AmazonEKSViewPolicy",
}

// AccessType is the kind of an access entry. Each but the first is for the role of nodes that Drydock does not make.
type AccessType string

// The kinds of access entry.
const (
	AccessStandard      AccessType = "STANDARD"
	AccessEc2Linux      AccessType = "EC2_LINUX"
	AccessEc2Windows    AccessType = "EC2_WINDOWS"
	AccessEc2           AccessType = "EC2"
	AccessFargateLinux  AccessType = "FARGATE_LINUX"
	AccessHybridLinux   AccessType = "HYBRID_LINUX"
	AccessHyperPodLinux AccessType = "HYPERPOD_LINUX"
)

// AccessScope is where one of an entry's policies applies.
type AccessScope struct {
	// Namespaces are the only namespaces in which the policy applies; a name may end in *. An empty list is refused. Default: the whole cluster.
	Namespaces []string `yaml:"namespaces"`
}

// AccessOptions are an entry of `cluster.access` in drydock.yaml.
type AccessOptions struct {
	// Principal is the ARN of an IAM role or user, with its path. Required.
	Principal string `yaml:"principal"`
	// Type is the kind of access entry: STANDARD, EC2_LINUX, EC2_WINDOWS, EC2, FARGATE_LINUX, HYBRID_LINUX or HYPERPOD_LINUX. All but STANDARD
	// admit the role of nodes that Drydock does not make. Default: STANDARD.
	Type AccessType `yaml:"type"`
	// Policy is the EKS access policy that the principal gets: clusterAdmin, admin, edit or view. Default: none, so RBAC decides.
	Policy AccessPolicy `yaml:"policy"`
	// Namespaces are the only namespaces in which Policy applies; a name may end in *. An empty list is refused. Default: the whole cluster.
	Namespaces []string `yaml:"namespaces"`
	// Policies are more policies, each with a scope of its own.
	// A key is a value of Policy, or EKS's name for any other, such as AmazonEKSAdminViewPolicy.
	Policies map[string]AccessScope `yaml:"policies"`
	// Groups are Kubernetes groups for your own RBAC bindings.
	Groups []string `yaml:"groups"`
	// Username is the Kubernetes user name. Default: EKS derives it from Principal.
	Username string `yaml:"username"`
	// RenamedFrom is the key that the entry had when it was deployed. Its access is left untouched for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

func accessPolicyName(key string) string { return cmp.Or(accessPolicyNames[AccessPolicy(key)], key) }

// Scopes returns Policy and Policies together, by EKS's names for them.
func (o AccessOptions) Scopes() map[string]AccessScope {
	scopes := map[string]AccessScope{}
	for key, scope := range o.Policies {
		scopes[accessPolicyName(key)] = scope
	}
	if o.Policy != "" {
		scopes[accessPolicyName(string(o.Policy))] = AccessScope{o.Namespaces}
	}
	return scopes
}

// AdministersCluster reports whether the entry has the policy clusterAdmin for the whole cluster.
func (o AccessOptions) AdministersCluster() bool {
	scope, has := o.Scopes()[accessPolicyNames[AccessClusterAdmin]]
	return has && len(scope.Namespaces) == 0
}

func (o AccessOptions) isStandard() bool { return o.Type == "" || o.Type == AccessStandard }

var (
	principalArn     = check.NewFormat(`arn:aws[a-z-]*:iam::\d{12}:(root|(role|user)/[\w+=,.@/-]+)`, "the ARN of an IAM role or user", "write it like arn:aws:iam::123456789012:role/name; for a session, name its role")
	eksPolicyName    = check.NewFormat(`(Amazon|AWS)\w+`, "", "")
	namespacePattern = check.NewFormat(`[a-z0-9*][a-z0-9*-]{0,62}`, "a namespace or a pattern of them", "write it like apps or team-*")
)

func checkAccess(faults *fault.List, access map[string]AccessOptions) {
	access = rename.Checked(faults, fault.At("access"), access, (*AccessOptions).oldKey)
	firstUse := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(access)) {
		entry := access[name]
		check.Name.Require(faults, fault.At("access", name), name)
		faults.Nest(fault.At("access", name), entry.validate())
		if first, repeated := firstUse[entry.Principal]; repeated && entry.Principal != "" {
			faults.Add(fault.At("access", name, "principal"), entry.Principal, "already has the entry "+first+", and EKS allows one for a principal", "merge the two")
		} else {
			firstUse[entry.Principal] = name
		}
	}
}

func (o AccessOptions) validate() fault.List {
	var faults fault.List
	principalArn.Require(&faults, fault.At("principal"), o.Principal)
	if strings.Contains(o.Principal, ":role/aws-service-role/") {
		faults.Add(fault.At("principal"), o.Principal, "is a service-linked role, which EKS does not admit", "name an ordinary role")
	}
	check.OneOf(&faults, fault.At("policy"), o.Policy, AccessClusterAdmin, AccessAdmin, AccessEdit, AccessView)
	o.checkType(&faults)
	o.checkPolicies(&faults)
	switch {
	case o.isStandard() && len(o.Scopes())+len(o.Groups) == 0 && o.Username == "":
		faults.Add(fault.At("policy"), "", "is missing, so the entry grants nothing", "give a policy, or groups for your own RBAC bindings")
	case o.Policy != "":
		faults.Nest(nil, AccessScope{o.Namespaces}.validate())
	case len(o.Namespaces) > 0:
		faults.Add(fault.At("namespaces"), "", "limits a policy, and there is none", "give a policy, or remove the namespaces")
	}
	check.Each(&faults, fault.At("groups"), o.Groups, func(path fault.Path, group string) {
		if strings.HasPrefix(group, "system:") {
			faults.Add(path, group, "starts with system:, which EKS reserves", "choose another group; for system:masters, use policy: clusterAdmin")
		}
	})
	for _, reserved := range []string{"system:", "eks:", "aws:", "amazon:", "iam:"} {
		if strings.HasPrefix(o.Username, reserved) {
			faults.Add(fault.At("username"), o.Username, "starts with "+reserved+", which EKS reserves", "choose another name")
		}
	}
	return faults
}

func (o AccessOptions) checkType(faults *fault.List) {
	nodeTypes := []AccessType{AccessEc2Linux, AccessEc2Windows, AccessEc2, AccessFargateLinux, AccessHybridLinux, AccessHyperPodLinux}
	check.OneOf(faults, fault.At("type"), o.Type, append([]AccessType{AccessStandard}, nodeTypes...)...)
	if !slices.Contains(nodeTypes, o.Type) {
		return
	}
	if principalArn.Matches(o.Principal) && !check.RoleArn.Matches(o.Principal) {
		faults.Add(fault.At("principal"), o.Principal, "is not a role, as that of nodes must be", "name their role, or remove type")
	}
	refuse := func(key string, given bool) {
		if given {
			faults.Add(fault.At(key), "", "cannot be set on an entry of the type "+string(o.Type)+", whose rights EKS decides",
				"remove it, or remove type")
		}
	}
	refuse("groups", len(o.Groups) > 0)
	refuse("username", o.Username != "")
	refuse("policy", o.Policy != "" && o.Type != AccessEc2)
	refuse("policies", len(o.Policies) > 0 && o.Type != AccessEc2)
}

func (o AccessOptions) checkPolicies(faults *fault.List) {
	given := map[string]bool{accessPolicyNames[o.Policy]: true}
	for _, key := range slices.Sorted(maps.Keys(o.Policies)) {
		path, name := fault.At("policies", key), accessPolicyName(key)
		switch {
		case !eksPolicyName.Matches(name):
			faults.Add(path, key, "is not an access policy",
				check.Choose(key, []string{"clusterAdmin", "admin", "edit", "view"})+", or a name that `aws eks list-access-policies` shows")
		case given[name]:
			faults.Add(path, key, "is a policy that the entry has already, and EKS keeps one scope for each", "merge the two")
		}
		given[name] = true
		faults.Nest(path, o.Policies[key].validate())
	}
}

func (s AccessScope) validate() fault.List {
	var faults fault.List
	if s.Namespaces != nil && len(s.Namespaces) == 0 {
		faults.Add(fault.At("namespaces"), "", "is empty, so the policy would cover the whole cluster",
			"list some, or remove the entry; to grant the whole cluster, remove this key")
	}
	check.Each(&faults, fault.At("namespaces"), s.Namespaces, func(path fault.Path, namespace string) {
		namespacePattern.Check(&faults, path, namespace)
	})
	return faults
}
