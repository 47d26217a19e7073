package adopt

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

func (r *reader) nodeGroupsOf(ctx context.Context, cluster string) ([]*types.Nodegroup, error) {
	names, err := awsclient.All(ctx, eks.NewListNodegroupsPaginator(r.aws.EKS, &eks.ListNodegroupsInput{ClusterName: &cluster}),
		func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups })
	var groups []*types.Nodegroup
	for _, name := range names {
		out, err := r.aws.EKS.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &name})
		if err != nil {
			return nil, err
		}
		groups = append(groups, out.Nodegroup)
	}
	return groups, err
}

func (r *reader) associationsOf(ctx context.Context, cluster string) ([]*types.PodIdentityAssociation, error) {
	summaries, err := awsclient.All(ctx, eks.NewListPodIdentityAssociationsPaginator(r.aws.EKS, &eks.ListPodIdentityAssociationsInput{ClusterName: &cluster}),
		func(page *eks.ListPodIdentityAssociationsOutput) []types.PodIdentityAssociationSummary {
			return page.Associations
		})
	var associations []*types.PodIdentityAssociation
	for _, summary := range summaries {
		out, err := r.aws.EKS.DescribePodIdentityAssociation(ctx, &eks.DescribePodIdentityAssociationInput{ClusterName: &cluster, AssociationId: summary.AssociationId})
		if err != nil {
			return nil, err
		}
		associations = append(associations, out.Association)
	}
	return associations, err
}
