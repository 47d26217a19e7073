package unsaved

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	maps.Copy(finders, map[string]finder{
		"aws_eks_cluster": (*search).cluster, "aws_eks_node_group": (*search).nodeGroup, "aws_eks_fargate_profile": (*search).fargateProfile,
		"aws_eks_addon": (*search).addon, "aws_eks_access_entry": (*search).accessEntry, "aws_eks_pod_identity_association": (*search).podIdentity,
		"aws_eks_identity_provider_config": (*search).identityProvider, "aws_cloudwatch_log_group": (*search).logGroup,
	})
}

func (s *search) inCluster(name string) string { return s.Config.Name + ":" + name }

func (s *search) describeCluster(ctx context.Context) (*types.Cluster, error) {
	out, err := s.AWS.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &s.Config.Name})
	if err != nil {
		return nil, err
	}
	return out.Cluster, nil
}

func (s *search) cluster(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	c, err := s.describeCluster(ctx)
	if err != nil || !s.is(ctx, c.RoleArn, b.Get("role_arn")) {
		return nil, err
	}
	return []match{{id: *c.Name, arn: *c.Arn, made: c.CreatedAt, busy: c.Status == types.ClusterStatusCreating}}, nil
}

func (s *search) nodeGroup(ctx context.Context, b *tfmodel.Block) (matches []match, _ error) {
	names, err := awsclient.All(ctx, eks.NewListNodegroupsPaginator(s.AWS.EKS, &eks.ListNodegroupsInput{ClusterName: &s.Config.Name}),
		func(page *eks.ListNodegroupsOutput) []string { return page.Nodegroups })
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !s.isNamed(ctx, b, "node_group_name", &name) }) {
		out, err := s.AWS.EKS.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{ClusterName: &s.Config.Name, NodegroupName: &name})
		if err != nil {
			return nil, err
		}
		status := out.Nodegroup.Status
		m := match{id: s.inCluster(name), made: out.Nodegroup.CreatedAt, busy: status == types.NodegroupStatusCreating}
		if status == types.NodegroupStatusCreateFailed || s.saved(b) != nil {
			m.remove = s.aws("eks", "delete-nodegroup", "--cluster-name", s.Config.Name, "--nodegroup-name", name)
		}
		if status != types.NodegroupStatusDeleting {
			matches = append(matches, m)
		}
	}
	return matches, err
}

func (s *search) fargateProfile(ctx context.Context, b *tfmodel.Block) (matches []match, _ error) {
	names, err := awsclient.All(ctx, eks.NewListFargateProfilesPaginator(s.AWS.EKS, &eks.ListFargateProfilesInput{ClusterName: &s.Config.Name}),
		func(page *eks.ListFargateProfilesOutput) []string { return page.FargateProfileNames })
	ours := endsInDigits(b.Get("fargate_profile_name"), 8)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !ours.MatchString(name) }) {
		out, err := s.AWS.EKS.DescribeFargateProfile(ctx, &eks.DescribeFargateProfileInput{ClusterName: &s.Config.Name, FargateProfileName: &name})
		if err != nil {
			return nil, err
		}
		profile := out.FargateProfile
		matches = append(matches, match{id: s.inCluster(name), made: profile.CreatedAt, busy: profile.Status == types.FargateProfileStatusCreating})
	}
	return matches, err
}

func (s *search) addon(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	name := b.Get("addon_name").Text()
	out, err := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &s.Config.Name, AddonName: &name})
	if err != nil {
		return nil, err
	}
	return []match{{id: s.inCluster(name), made: out.Addon.CreatedAt, busy: out.Addon.Status == types.AddonStatusCreating}}, nil
}

// accessEntry takes an entry whose principal is looked up for the deployer's: the one of a person that no other block names.
func (s *search) accessEntry(ctx context.Context, b *tfmodel.Block) (matches []match, _ error) {
	principals, err := awsclient.All(ctx, eks.NewListAccessEntriesPaginator(s.AWS.EKS, &eks.ListAccessEntriesInput{ClusterName: &s.Config.Name}),
		func(page *eks.ListAccessEntriesOutput) []string { return page.AccessEntries })
	wanted := b.Get("principal_arn")
	isDeployers := func(principal string) bool {
		return wanted.Unresolved() && s.text(ctx, wanted) == "" && !strings.Contains(principal, ":role/aws-service-role/") &&
			!slices.ContainsFunc(s.model.Of(b.Type), func(other *tfmodel.Block) bool { return s.is(ctx, &principal, other.Get("principal_arn")) })
	}
	for _, principal := range principals {
		if !s.is(ctx, &principal, wanted) && !isDeployers(principal) {
			continue
		}
		out, err := s.AWS.EKS.DescribeAccessEntry(ctx, &eks.DescribeAccessEntryInput{ClusterName: &s.Config.Name, PrincipalArn: &principal})
		if err != nil {
			return nil, err
		}
		if aws.ToString(out.AccessEntry.Type) == cmp.Or(b.Get("type").Text(), "STANDARD") {
			matches = append(matches, match{id: s.inCluster(principal), made: out.AccessEntry.CreatedAt})
		}
	}
	return matches, err
}

func (s *search) podIdentity(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	pages := eks.NewListPodIdentityAssociationsPaginator(s.AWS.EKS, &eks.ListPodIdentityAssociationsInput{ClusterName: &s.Config.Name})
	all, err := awsclient.All(ctx, pages, func(page *eks.ListPodIdentityAssociationsOutput) []types.PodIdentityAssociationSummary {
		return page.Associations
	})
	return those(all, func(a types.PodIdentityAssociationSummary) (match, bool) {
		return match{id: s.Config.Name + "," + *a.AssociationId},
			s.is(ctx, a.Namespace, b.Get("namespace")) && s.is(ctx, a.ServiceAccount, b.Get("service_account"))
	}), err
}

func (s *search) identityProvider(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	name := b.Get("oidc", "identity_provider_config_name").Text()
	out, err := s.AWS.EKS.DescribeIdentityProviderConfig(ctx, &eks.DescribeIdentityProviderConfigInput{
		ClusterName: &s.Config.Name, IdentityProviderConfig: &types.IdentityProviderConfig{Name: &name, Type: new("oidc")},
	})
	if err != nil {
		return nil, err
	}
	return []match{{id: s.inCluster(name), busy: out.IdentityProviderConfig.Oidc.Status == types.ConfigStatusCreating}}, nil
}

func (s *search) logGroup(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	name := s.text(ctx, b.Get("name").Or(b.Get("name_prefix")))
	if name == "" {
		return nil, nil
	}
	out, err := s.AWS.Logs.DescribeLogGroups(ctx, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name})
	if err != nil {
		return nil, err
	}
	return those(out.LogGroups, func(g logtypes.LogGroup) (match, bool) {
		return match{id: *g.LogGroupName, made: new(time.UnixMilli(aws.ToInt64(g.CreationTime)))}, s.isNamed(ctx, b, "name", g.LogGroupName)
	}), nil
}
