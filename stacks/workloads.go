package stacks

import (
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
)

var identityRolesOutput = output{"identity_role_arns", "The workloads' roles by identity"}

// workloads are the user's namespaces, then identities, then charts.
func (a *addonsStack) workloads() error {
	inNamespace, err := a.namespaces()
	if err != nil {
		return err
	}
	identities, err := a.identities(inNamespace)
	if err != nil {
		return err
	}
	return a.charts(a.cluster, a.earlier, identities, inNamespace)
}

// prerequisites maps a namespace to what must exist before a pod starts in it.
type prerequisites map[string][]cdktf.ITerraformDependable

func (p prerequisites) all() (all []cdktf.ITerraformDependable) {
	for _, namespace := range slices.Sorted(maps.Keys(p)) {
		all = append(all, p[namespace]...)
	}
	return all
}

func (a *addonsStack) namespaces() (prerequisites, error) {
	parent, all, inNamespace := cdk.NewConstruct(a.scope, new("namespaces")), a.Namespaces, prerequisites{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		namespace, err := constructs.NewNamespace(parent, name, constructs.NamespaceProps{NamespaceOptions: all[name], Guard: a.guard, DependsOn: a.earlier})
		if err != nil {
			return nil, err
		}
		if namespace.Resource != nil {
			inNamespace[name] = []cdktf.ITerraformDependable{namespace.Resource}
		}
	}
	return inNamespace, nil
}

// identities adds each to its namespace's prerequisites, since a chart may use one without naming it.
func (a *addonsStack) identities(inNamespace prerequisites) (map[string]*constructs.WorkloadIdentity, error) {
	parent, bare := cdk.NewConstruct(a.scope, new("identities")), maps.Clone(inNamespace)
	identities, roles := map[string]*constructs.WorkloadIdentity{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(a.Identities)) {
		options := a.reader().Identity(a.Identities[name]).WithDefaults(name)
		identity, err := constructs.NewWorkloadIdentity(parent, name, constructs.WorkloadIdentityProps{
			WorkloadIdentityOptions: options, Cluster: a.cluster, DependsOn: slices.Concat(a.earlier, bare[options.Namespace]),
		})
		if err != nil {
			return nil, err
		}
		identities[name], roles[name] = identity, identity.RoleArn
		inNamespace[options.Namespace] = slices.Concat(inNamespace[options.Namespace], identity.Ready)
	}
	publish(a.stack, identityRolesOutput, roles)
	return identities, nil
}
