package live

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

func (a *account) AddonVersion(ctx context.Context, cluster, addon string) (string, error) {
	described, err := a.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &cluster, AddonName: &addon})
	if err != nil {
		return "", unlessGone(err)
	}
	return aws.ToString(described.Addon.AddonVersion), nil
}

// OfferedAddonVersion takes the first that EKS lists for the latest, as the provider does.
func (a *account) OfferedAddonVersion(ctx context.Context, addon, kubernetes string, latest bool) (string, error) {
	pages := eks.NewDescribeAddonVersionsPaginator(a.EKS, &eks.DescribeAddonVersionsInput{AddonName: &addon, KubernetesVersion: &kubernetes})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return "", err
		}
		for _, info := range page.Addons {
			for _, version := range info.AddonVersions {
				if latest || slices.ContainsFunc(version.Compatibilities, func(c types.Compatibility) bool { return c.DefaultVersion }) {
					return aws.ToString(version.AddonVersion), nil
				}
			}
		}
	}
	return "", nil
}
