package pricelist_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/pricing"

	"github.com/drydock/drydock/internal/analysis/cost"
	"github.com/drydock/drydock/internal/ops/pricelist"
)

// answers gives the same entries whatever is asked, as a filter that only has to be contained may.
type answers struct {
	entries []string
	err     error
	calls   int
}

func (a *answers) GetProducts(context.Context, *pricing.GetProductsInput, ...func(*pricing.Options)) (*pricing.GetProductsOutput, error) {
	a.calls++
	return &pricing.GetProductsOutput{PriceList: a.entries}, a.err
}

func entry(usageType, unit, usd string) string {
	return fmt.Sprintf(`{"product": {"attributes": {"usagetype": %q}}, "terms": {"OnDemand": {"A.B": {"priceDimensions": {
		"A.B.1": {"beginRange": "0", "unit": %q, "pricePerUnit": {"USD": %q}},
		"A.B.2": {"beginRange": "32000", "unit": "Hrs", "pricePerUnit": {"USD": "0.001"}}}}}}}`, usageType, unit, usd)
}

func TestOnlyAPlainAnswerIsAPrice(t *testing.T) {
	api := &answers{entries: []string{
		entry("USW2-NatGateway-Hours", "Hrs", "0.0450000000"), entry("USW2-RegionalNatGateway-Hours", "Hrs", "9"), entry("USW2-LAX1-NatGateway-Hours", "Hrs", "9"),
		entry("us-west-2-KMS-Keys", "Keys", "1"), entry("USW2-EBS:VolumeP-Throughput.gp3", "GiBps-mo", "40.96"),
		entry("USW2-Twice", "Hrs", "1"), entry("USW2-Twice", "Hrs", "2"), entry("USW2-Reserved", "Hrs", "0.0000000000"),
	}}
	prices := (&pricelist.List{API: api, Region: "us-west-2"}).Prices(t.Context())
	wanted := map[string]float64{"NatGateway-Hours": 0.045, "KMS-Keys": 1, "EBS:VolumeP-Throughput.gp3": 0.04, "Twice": 0, "Reserved": 0, "Absent": 0}
	for range 2 {
		for usageType, want := range wanted {
			if got, known := prices(cost.Product{Service: "AmazonEC2", UsageType: usageType}); got.USD != want || known != (want > 0) {
				t.Errorf("%s costs %v, known: %t", usageType, got.USD, known)
			}
		}
	}
	if api.calls != len(wanted) {
		t.Errorf("it asked %d times", api.calls)
	}
}

func TestARefusalIsKept(t *testing.T) {
	denied := errors.New("denied")
	list := &pricelist.List{API: &answers{err: denied}, Region: "us-west-2"}
	if _, known := list.Prices(t.Context())(cost.Product{Service: "AmazonEC2", UsageType: "Any"}); known || !errors.Is(list.Err, denied) {
		t.Errorf("known: %t, with %v", known, list.Err)
	}
}
