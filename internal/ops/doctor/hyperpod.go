package doctor

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func instanceGroups(p *config.Platform) map[string]constructs.InstanceGroupOptions {
	if p.HyperPod == nil {
		return nil
	}
	return p.HyperPod.WithDefaults(p.Name, p.Resolve().Vpc).InstanceGroups
}

// hyperPodNeeds are of the quotas that hold whatever the types are.
func (a account) hyperPodNeeds() map[quota]need {
	nodes, disk := 0, 0
	for _, group := range instanceGroups(a.platform) {
		nodes, disk = nodes+*group.Count, max(disk, group.DiskGiB)
	}
	if disk == 0 {
		return nil
	}
	return map[quota]need{
		{"sagemaker", "L-2CE978FC"}: {"nodes in one HyperPod cluster", nodes, nodes},
		{"sagemaker", "L-3308CCC7"}: {"nodes in all HyperPod clusters", nodes, nodes},
		{"sagemaker", "L-E13DF72A"}: {"GB on a HyperPod node's disk", disk, disk},
	}
}

// checkHyperPodQuotas finds those of the types by name, since each has a code of its own.
func (a account) checkHyperPodQuotas(ctx context.Context) {
	counts := map[string]int{}
	for _, group := range instanceGroups(a.platform) {
		if group.Spot {
			counts[group.InstanceType+" for cluster spot instance usage"] += *group.Count
		} else if group.TrainingPlanArn == "" {
			counts[group.InstanceType+" for cluster usage"] += *group.Count
		}
	}
	service, pageSize := new("sagemaker"), new(int32(100))
	err := compareListed(ctx, a, counts, servicequotas.NewListServiceQuotasPaginator(a.quotas, &servicequotas.ListServiceQuotasInput{ServiceCode: service, MaxResults: pageSize}),
		func(page *servicequotas.ListServiceQuotasOutput) []types.ServiceQuota { return page.Quotas })
	if a.unread("quotas of HyperPod", "servicequotas:ListServiceQuotas", err) {
		return
	}
	// That list leaves out the quotas that have only their default.
	err = compareListed(ctx, a, counts, servicequotas.NewListAWSDefaultServiceQuotasPaginator(a.quotas, &servicequotas.ListAWSDefaultServiceQuotasInput{ServiceCode: service, MaxResults: pageSize}),
		func(page *servicequotas.ListAWSDefaultServiceQuotasOutput) []types.ServiceQuota { return page.Quotas })
	if a.unread("default quotas of HyperPod", "servicequotas:ListAWSDefaultServiceQuotas", err) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		a.Say(Doubt, "quota of "+name, "%s lists none, so HyperPod may not offer the type there; check its price list", a.platform.Region)
	}
}

// compareListed judges the counts whose quotas are in a listing, and takes them out of the map.
func compareListed[Page any](ctx context.Context, a account, counts map[string]int, pages awsclient.Paginator[Page, servicequotas.Options], quotas func(*Page) []types.ServiceQuota) error {
	for len(counts) > 0 && pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, found := range quotas(page) {
			name := aws.ToString(found.QuotaName)
			if count, wanted := counts[name]; wanted {
				a.compare(need{name, count, count}, quota{"sagemaker", aws.ToString(found.QuotaCode)}, int(aws.ToFloat64(found.Value)))
				delete(counts, name)
			}
		}
	}
	return nil
}
