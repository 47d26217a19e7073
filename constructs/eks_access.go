package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/dataawsiamsessioncontext"
	"github.com/drydock/drydock/internal/providers/aws/eksaccessentry"
	association "github.com/drydock/drydock/internal/providers/aws/eksaccesspolicyassociation"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// access creates the listed access entries and, unless one of them is a cluster admin, the deployer's.
func (c clusterBuilder) access(cluster Cluster) []dependable {
	names := slices.Sorted(maps.Keys(c.Access))
	var principals, roster []string
	for _, name := range names {
		principals = append(principals, c.Access[name].Principal)
		roster = append(roster, name+"="+c.Access[name].Principal)
		roster = append(roster, slices.Sorted(maps.Keys(c.Access[name].Policies))...)
	}
	// Terraform updates this only after it has destroyed the entries that left,
	// and every entry waits for it. So a principal can pass from one entry to
	// another in one deploy, although EKS allows it only one at a time. So can a policy between two keys.
	s := c.waitingFor(c.terraformData("access-roster", tftext.Escape(strings.Join(roster, " "))))

	var created []dependable
	listed := s.child("access")
	for _, name := range names {
		_, inForce := listed.child(name).accessEntry(cluster, c.Access[name])
		created = append(created, inForce...)
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(c.Access)), AccessOptions.AdministersCluster) {
		return created
	}
	return append(created, s.child("deployer").deployerAccess(cluster, principals)...)
}

func (s resourceScope) deployerAccess(cluster Cluster, listedPrincipals []string) []dependable {
	session := dataawsiamsessioncontext.NewDataAwsIamSessionContext(s.scope, new("session"),
		&dataawsiamsessioncontext.DataAwsIamSessionContextConfig{Provider: s.provider, Arn: s.caller().Arn()})
	// Pinned, so that a colleague's deploy does not take the entry over.
	deployer := inputOf(s.pin("principal", session.IssuerArn()))
	entry, inForce := s.accessEntry(cluster, AccessOptions{Principal: deployer, Policy: AccessClusterAdmin})
	if len(listedPrincipals) > 0 {
		entry.SetLifecycle(&cdktf.TerraformResourceLifecycle{Precondition: &[]*cdktf.Precondition{{
			Condition: cdktf.Token_AsString(cdktf.Op_Not(cdktf.Fn_Contains(tftext.List(listedPrincipals), deployer)), nil),
			ErrorMessage: new(deployer + " is the cluster's admin as its first deployer, and is also listed under access, " +
				"but EKS allows one entry for a principal. Give a listed entry the policy clusterAdmin, or remove this principal from the list."),
		}}})
	}
	return inForce
}

// accessEntry returns the entry, and the resources after which it is in force.
func (s resourceScope) accessEntry(cluster Cluster, options AccessOptions) (entry cdktf.TerraformResource, inForce []dependable) {
	config := &eksaccessentry.EksAccessEntryConfig{
		Provider: s.provider, DependsOn: s.after(),
		ClusterName:  &cluster.Name,
		PrincipalArn: tftext.Ptr(options.Principal),
		Type:         new(string(cmp.Or(options.Type, AccessStandard))),
		UserName:     tftext.Ptr(options.Username),
	}
	if options.isStandard() { // EKS gives nodes their groups
		config.KubernetesGroups = cmp.Or(tftext.List(options.Groups), &[]*string{}) // unset, it would keep removed groups
	}
	created := eksaccessentry.NewEksAccessEntry(s.scope, new("entry"), config)
	associate := func(id, policy string, namespaces []string, dependsOn *[]dependable) {
		scope := "cluster"
		if len(namespaces) > 0 {
			scope = "namespace"
		}
		inForce = append(inForce, association.NewEksAccessPolicyAssociation(s.scope, &id, &association.EksAccessPolicyAssociationConfig{
			Provider: s.provider, DependsOn: dependsOn,
			ClusterName:  &cluster.Name,
			PrincipalArn: created.PrincipalArn(),
			PolicyArn:    new(s.arn("eks::aws:cluster-access-policy/" + accessPolicyName(policy))),
			AccessScope:  &association.EksAccessPolicyAssociationAccessScope{Type: &scope, Namespaces: tftext.List(namespaces)},
		}))
	}
	if options.Policy != "" {
		associate("policy", string(options.Policy), options.Namespaces, nil)
	}
	for _, key := range slices.Sorted(maps.Keys(options.Policies)) {
		associate("policy-"+accessPolicyName(key), key, options.Policies[key].Namespaces, s.after())
	}
	if len(inForce) == 0 {
		return created, []dependable{created}
	}
	return created, inForce
}
