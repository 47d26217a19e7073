package constructs

import (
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

// AccessOptions are an entry of `cluster.access` in drydock.yaml.
type AccessOptions struct {
	// Principal is the ARN of an IAM role or user, with its path. Required.
	Principal string `yaml:"principal"`
	// Policy is clusterAdmin, admin, edit or view. Default: none, so RBAC decides.
	Policy AccessPolicy `yaml:"policy"`
	// Namespaces limit Policy; a name may end in *. An empty list is refused. Default: the whole cluster.
	Namespaces []string `yaml:"namespaces"`
	// Groups are Kubernetes groups for your own RBAC bindings.
	Groups []string `yaml:"groups"`
	// Username is the Kubernetes user name. Default: EKS derives it from Principal.
	Username string `yaml:"username"`
	// RenamedFrom is the key that the entry had when it was deployed. Its access is left untouched for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

func (o AccessOptions) administersCluster() bool {
	return o.Policy == AccessClusterAdmin && len(o.Namespaces) == 0
}

var (
	principalArn     = check.NewFormat(`arn:aws[a-z-]*:iam::\d{12}:(root|(role|user)/[\w+=,.@/-]+)`, "the ARN of an IAM role or user", "write it like arn:aws:iam::123456789012:role/name; for a session, name its role")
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
	if o.Policy == "" && len(o.Groups) == 0 && o.Username == "" {
		faults.Add(fault.At("policy"), "", "is missing, so the entry grants nothing", "give a policy, or groups for your own RBAC bindings")
	} else if o.Policy == "" && len(o.Namespaces) > 0 {
		faults.Add(fault.At("namespaces"), "", "limits a policy, and there is none", "give a policy, or remove the namespaces")
	}
	if o.Namespaces != nil && len(o.Namespaces) == 0 && o.Policy != "" {
		faults.Add(fault.At("namespaces"), "", "is empty, so the policy would cover the whole cluster", "list some, or remove the entry; to grant the whole cluster, remove this key")
	}
	check.Each(&faults, fault.At("namespaces"), o.Namespaces, func(path fault.Path, namespace string) {
		namespacePattern.Check(&faults, path, namespace)
	})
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
