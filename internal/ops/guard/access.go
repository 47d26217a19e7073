package guard

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const (
	policyAssociation = "aws_eks_access_policy_association"
	clusterAdmin      = "/AmazonEKSClusterAdminPolicy"
)

// checkDeployer refuses a deploy that would leave whoever runs it without the access that the later stacks need.
func (v *review) checkDeployer(context.Context) error {
	for _, cluster := range v.wanted("aws_eks_cluster") {
		creatorIsAdmin := !cluster.Get("access_config", "bootstrap_cluster_creator_admin_permissions").Is("false")
		isNew := !v.State.Has(cluster.Address()) && !cluster.Imported
		needs := v.callerIsAdmin() || isNew && !creatorIsAdmin && v.platform.usesKubernetes()
		if needs && !v.callerStaysAdmin() {
			you := principalOf(v.platform.account.Caller())
			v.findings = append(v.findings, Finding{
				Stack: v.Name, Place: "cluster.access", Problem: "would leave you, " + you + ", with no admin's access to the cluster, which the deploy needs",
				Remedy: fmt.Sprintf("List yourself too, with the role's path if it has one: `deployer: {principal: %q, policy: clusterAdmin}`. "+
					"Or deploy as a principal that stays a clusterAdmin.", you),
			})
		}
	}
	return nil
}

func (v *review) callerIsAdmin() bool {
	return slices.ContainsFunc(v.State.Of(policyAssociation), func(r tfstate.Resource) bool {
		scopes := tfstate.Decode[struct {
			Scope []struct{ Type string } `json:"access_scope"`
		}](r).Scope
		return v.isCaller(r.Text("principal_arn")) && strings.HasSuffix(r.Text("policy_arn"), clusterAdmin) && len(scopes) > 0 && scopes[0].Type == "cluster"
	})
}

func (v *review) callerStaysAdmin() bool {
	byPolicy := slices.ContainsFunc(v.wanted(policyAssociation), func(b *tfmodel.Block) bool {
		return v.admitsCaller(b) && strings.HasSuffix(b.Get("policy_arn").Text(), clusterAdmin) && b.Get("access_scope", "type").Is("cluster")
	})
	// What a group may do is for the user's own RBAC to say.
	return byPolicy || slices.ContainsFunc(v.wanted("aws_eks_access_entry"), func(b *tfmodel.Block) bool {
		return v.admitsCaller(b) && !b.Get("kubernetes_groups").Absent()
	})
}

// admitsCaller takes a principal that is looked up for the first deployer's, which then stays as it is.
func (v *review) admitsCaller(b *tfmodel.Block) bool {
	if principal := b.Get("principal_arn"); principal.Known() {
		return v.isCaller(principal.Text())
	}
	for _, r := range v.State.Of(b.Type) {
		if r.Name == b.Name {
			return v.isCaller(r.Text("principal_arn"))
		}
	}
	return true
}

func (v *review) isCaller(principal string) bool {
	return principalOf(principal) == principalOf(v.platform.account.Caller())
}

// principalOf returns the role behind a session, and a role without its path, which a session's ARN lacks.
func principalOf(identity string) string {
	parsed, err := arn.Parse(identity)
	switch kind, rest, _ := strings.Cut(parsed.Resource, "/"); {
	case err != nil:
		return identity
	case kind == "assumed-role":
		parsed.Service, parsed.Resource = "iam", "role/"+path.Dir(rest)
	case kind == "role":
		parsed.Resource = "role/" + path.Base(rest)
	}
	return parsed.String()
}

func (p *Platform) usesKubernetes() bool {
	return slices.ContainsFunc(p.Stacks, func(s *Stack) bool {
		return s.Wanted != nil && slices.ContainsFunc(s.Wanted.Resources(), func(b *tfmodel.Block) bool {
			return b.Type == "helm_release" || strings.HasPrefix(b.Type, "kubernetes_") || strings.HasPrefix(b.Name, "api_wait_")
		})
	})
}
