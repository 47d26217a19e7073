package adopt

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// importableTypes are those that the AWS provider accepts. SageMaker's HYPERPOD_LINUX is not one.
var importableTypes = []string{"EC2", "EC2_LINUX", "EC2_WINDOWS", "HYBRID_LINUX", "STANDARD"}

func (r *reader) readAccess(ctx context.Context) error {
	mode := types.AuthenticationModeConfigMap
	if r.cluster.AccessConfig != nil {
		mode = r.cluster.AccessConfig.AuthenticationMode
	}
	if mode != types.AuthenticationModeApi {
		r.note("The aws-auth ConfigMap is not imported. It goes on admitting whom it lists.")
	}
	if mode == types.AuthenticationModeConfigMap {
		return nil // EKS refuses even to list entries
	}
	principals, err := awsclient.All(ctx, eks.NewListAccessEntriesPaginator(r.aws.EKS, &eks.ListAccessEntriesInput{ClusterName: &r.Cluster}),
		func(page *eks.ListAccessEntriesOutput) []string { return page.AccessEntries })
	for _, principal := range principals {
		if err := r.readAccessEntry(ctx, principal); err != nil {
			return err
		}
	}
	return err
}

func (r *reader) readAccessEntry(ctx context.Context, principal string) error {
	out, err := r.aws.EKS.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &r.Cluster, PrincipalArn: &principal})
	if err != nil {
		return err
	}
	access := out.AccessEntry
	kind, groups := aws.ToString(access.Type), r.selfManaged[principal]
	standard := kind == "STANDARD"
	if strings.Contains(principal, ":role/aws-service-role/") || kind == "FARGATE_LINUX" || !standard && slices.Contains(r.managedRoles, principal) {
		r.note("The access entry of %s is not imported: EKS makes and removes it.", principal)
		return nil
	}
	if !slices.Contains(importableTypes, kind) {
		r.note("The access entry of %s is not imported: the AWS provider does not know its type, %s. It stays as it is.", principal, kind)
		return nil
	}
	arguments := args{"cluster_name": r.Cluster, "principal_arn": principal, "type": kind, "tags": r.ownTags(access.Tags)}
	// EKS fills these in for nodes, and makes up a name from the ARN if none was given.
	if standard {
		arguments["kubernetes_groups"] = access.KubernetesGroups
		if !strings.HasPrefix(aws.ToString(access.Username), "arn:") {
			arguments["user_name"] = access.Username
		}
	}
	stack := stackgraph.Cluster
	if len(groups) > 0 {
		stack = stackgraph.Nodes
	}
	e := r.add(stack, "aws_eks_access_entry", path.Base(principal), r.Cluster+":"+principal, arguments).after(r.controlPlane).after(r.made[principal]...)
	for _, group := range groups {
		group.after(e)
	}
	policies, err := awsclient.All(ctx, eks.NewListAssociatedAccessPoliciesPaginator(r.aws.EKS, &eks.ListAssociatedAccessPoliciesInput{ClusterName: &r.Cluster, PrincipalArn: &principal}),
		func(page *eks.ListAssociatedAccessPoliciesOutput) []types.AssociatedAccessPolicy {
			return page.AssociatedAccessPolicies
		})
	for _, policy := range policies {
		arn := aws.ToString(policy.PolicyArn)
		r.add(stack, "aws_eks_access_policy_association", e.name()+"_"+path.Base(arn), r.Cluster+"#"+principal+"#"+arn, args{
			"cluster_name": r.Cluster, "principal_arn": principal, "policy_arn": arn,
			"access_scope": block(policy.AccessScope, func(scope *types.AccessScope) args { return args{"type": scope.Type, "namespaces": scope.Namespaces} }),
		}).after(e)
	}
	return err
}
