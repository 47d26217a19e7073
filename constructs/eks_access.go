package constructs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/dataawsiamsessioncontext"
	"github.com/drydock/drydock/internal/providers/aws/eksaccessentry"
	"github.com/drydock/drydock/internal/providers/aws/eksaccesspolicyassociation"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// access creates the listed access entries and, unless one of them is a cluster admin, the deployer's.
func (c clusterBuilder) access(cluster Cluster) []dependable {
	names := slices.Sorted(maps.Keys(c.Access))
	var principals, roster []string
	for _, name := range names {
		principals = append(principals, c.Access[name].Principal)
		roster = append(roster, name+"="+c.Access[name].Principal)
	}
	// Terraform updates this only after it has destroyed the entries that left,
	// and every entry waits for it. So a principal can pass from one entry to
	// another in one deploy, although EKS allows it only one at a time.
	s := c.waitingFor(c.terraformData("access-roster", tftext.Escape(strings.Join(roster, " "))))

	var created []dependable
	listed := s.child("access")
	for _, name := range names {
		_, last := listed.child(name).accessEntry(cluster, c.Access[name])
		created = append(created, last)
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(c.Access)), AccessOptions.administersCluster) {
		return created
	}
	return append(created, s.child("deployer").deployerAccess(cluster, principals))
}

func (s resourceScope) deployerAccess(cluster Cluster, listedPrincipals []string) dependable {
	session := dataawsiamsessioncontext.NewDataAwsIamSessionContext(s.scope, new("session"),
		&dataawsiamsessioncontext.DataAwsIamSessionContextConfig{Provider: s.provider, Arn: s.caller().Arn()})
	// Pinned, so that a colleague's deploy does not take the entry over.
	deployer := inputOf(s.pin("principal", session.IssuerArn()))
	entry, last := s.accessEntry(cluster, AccessOptions{Principal: deployer, Policy: AccessClusterAdmin})
	if len(listedPrincipals) > 0 {
		entry.SetLifecycle(&cdktf.TerraformResourceLifecycle{Precondition: &[]*cdktf.Precondition{{
			Condition: cdktf.Token_AsString(cdktf.Op_Not(cdktf.Fn_Contains(tftext.List(listedPrincipals), deployer)), nil),
			ErrorMessage: new(deployer + " is the cluster's admin as its first deployer, and is also listed under access, " +
				"but EKS allows one entry for a principal. Give a listed entry the policy clusterAdmin, or remove this principal from the list."),
		}}})
	}
	return last
}

// accessEntry returns the entry, and the resource after which it is in force.
func (s resourceScope) accessEntry(cluster Cluster, options AccessOptions) (entry, last cdktf.TerraformResource) {
	created := eksaccessentry.NewEksAccessEntry(s.scope, new("entry"), &eksaccessentry.EksAccessEntryConfig{
		Provider: s.provider, DependsOn: s.after(),
		ClusterName:      &cluster.Name,
		PrincipalArn:     tftext.Ptr(options.Principal),
		Type:             new("STANDARD"),
		UserName:         tftext.Ptr(options.Username),
		KubernetesGroups: cmp.Or(tftext.List(options.Groups), &[]*string{}), // unset, it would keep removed groups
	})
	if options.Policy == "" {
		return created, created
	}
	scope := "cluster"
	if len(options.Namespaces) > 0 {
		scope = "namespace"
	}
	return created, eksaccesspolicyassociation.NewEksAccessPolicyAssociation(s.scope, new("policy"), &eksaccesspolicyassociation.EksAccessPolicyAssociationConfig{
		Provider:     s.provider,
		ClusterName:  &cluster.Name,
		PrincipalArn: created.PrincipalArn(),
		PolicyArn:    new(s.arn("eks::aws:cluster-access-policy/" + accessPolicyNames[options.Policy])),
		AccessScope:  &eksaccesspolicyassociation.EksAccessPolicyAssociationAccessScope{Type: &scope, Namespaces: tftext.List(options.Namespaces)},
	})
}
