package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/instances"
)

// vcpuQuotas are the codes of EC2's quotas, in vCPUs, for the families that a pattern matches first.
var vcpuQuotas = []struct {
	families       *regexp.Regexp
	name           string
	onDemand, spot string
}{
	{regexp.MustCompile(`^inf`), "Inf", "L-1945791B", "L-B5D1601B"},
	{regexp.MustCompile(`^trn`), "Trn", "L-2C3B7624", "L-6B0D517C"},
	{regexp.MustCompile(`^(g|vt)`), "G and VT", "L-DB2E81BA", "L-3819A6DF"},
	{regexp.MustCompile(`^p5`), "P5", "", "L-C4BD4855"},
	{regexp.MustCompile(`^p`), "P", "L-417A185B", "L-7212CCBC"},
	{regexp.MustCompile(`^x`), "X", "L-7295265B", "L-E3A00192"},
	{regexp.MustCompile(`^([acdhimrtz]|im|is)\d`), "standard", "L-1216C47A", "L-34B43A08"},
}

type quota struct{ service, code string }

// need is how much of a quota the platform takes at first, and at its largest.
type need struct {
	what        string
	first, most int
}

func (a account) needs() map[quota]need {
	needs := map[quota]need{}
	var demands []demand
	for _, d := range a.demands {
		demands = append(demands, d.byMarket()...)
	}
	for _, d := range demands {
		facts, known := instances.Lookup(d.types[0])
		for _, family := range vcpuQuotas {
			if !known || d.reserved || d.sageMaker || !family.families.MatchString(d.types[0]) {
				continue
			}
			key, market := quota{"ec2", family.onDemand}, "On-Demand"
			if d.spot {
				key.code, market = family.spot, "Spot"
			}
			if key.code == "" { // it shares a later row's
				continue
			}
			needs[key] = need{fmt.Sprintf("vCPUs of %s %s instances", market, family.name), needs[key].first + d.first*facts.VCPUs, needs[key].most + d.most*facts.VCPUs}
			break
		}
	}
	if network := a.platform.Network; network.Existing == nil && network.Nat != constructs.NatNone {
		gateways := 1
		if network.Nat == constructs.NatPerZone {
			gateways = len(network.Zones)
		}
		needs[quota{"ec2", "L-0263D0A3"}] = need{"Elastic IP addresses", gateways, gateways}
	}
	maps.Copy(needs, a.hyperPodNeeds())
	return needs
}

func (a account) checkQuotas(ctx context.Context) {
	needs := a.needs()
	for _, key := range slices.SortedFunc(maps.Keys(needs), func(x, y quota) int { return strings.Compare(needs[x].what, needs[y].what) }) {
		found, err := a.quota(ctx, key)
		if !a.unread("quota of "+needs[key].what, "servicequotas:GetServiceQuota", err) && found != nil {
			a.compare(needs[key], key, int(aws.ToFloat64(found.Value)))
		}
	}
	a.checkHyperPodQuotas(ctx)
}

// quota falls back on AWS's default, since a quota that was never changed may have no value of the account's.
func (a account) quota(ctx context.Context, key quota) (*types.ServiceQuota, error) {
	applied, err := a.quotas.GetServiceQuota(ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &key.service, QuotaCode: &key.code})
	if err == nil {
		return applied.Quota, nil
	}
	if _, unchanged := errors.AsType[*types.NoSuchResourceException](err); !unchanged {
		return nil, err
	}
	usual, err := a.quotas.GetAWSDefaultServiceQuota(ctx, &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &key.service, QuotaCode: &key.code})
	if err != nil {
		return nil, err
	}
	return usual.Quota, nil
}

func (a account) compare(n need, key quota, limit int) {
	subject, remedy := "quota of "+n.what, fmt.Sprintf("ask Service Quotas to raise %s of %s", key.code, key.service)
	switch {
	case n.first > limit:
		a.Say(Failed, subject, "it is %d, and the platform starts with %d; %s", limit, n.first, remedy)
	case n.most > limit:
		a.Say(Doubt, subject, "it is %d, and the platform may grow to %d; %s", limit, n.most, remedy)
	default:
		a.Say(Fine, subject, "it is %d, and the platform takes up to %d, beside what else runs", limit, n.most)
	}
}
