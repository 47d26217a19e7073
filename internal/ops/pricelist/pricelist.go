// Package pricelist asks AWS's Price List API for today's prices in a region.
package pricelist

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/pricing"
	"github.com/aws/aws-sdk-go-v2/service/pricing/types"

	"github.com/drydock/drydock/internal/analysis/cost"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// List asks once for each product.
type List struct {
	API    pricing.GetProductsAPIClient
	Region string
	// Err is the first failure, after which no price is known.
	Err error

	known map[cost.Product]*upstream.Price
}

// Prices returns those of the list.
func (l *List) Prices(ctx context.Context) cost.Prices {
	l.known = map[cost.Product]*upstream.Price{}
	return func(product cost.Product) (upstream.Price, bool) {
		if _, asked := l.known[product]; !asked && l.Err == nil {
			l.known[product], l.Err = l.ask(ctx, product)
		}
		if price := l.known[product]; price != nil {
			return *price, true
		}
		return upstream.Price{}, false
	}
}

// attributes narrows a product down. Lustre's are found by these alone.
func attributes(product cost.Product) (exact map[string]string, usageType string) {
	kind, isLustre := strings.CutPrefix(product.UsageType, cost.LustreUsage)
	switch {
	case isLustre && kind == "scratch":
		return map[string]string{"fileSystemType": "Lustre", "productFamily": "Storage", "storageType": "SSD", "deploymentOption": "Single-AZ"}, ""
	case isLustre:
		return map[string]string{
			"fileSystemType": "Lustre", "productFamily": "Storage", "storageType": "SSD", "throughputCapacity": strings.TrimPrefix(kind, "persistent-"),
		}, ""
	case strings.HasPrefix(product.UsageType, cost.InstanceUsage):
		exact = map[string]string{"operatingSystem": product.Variant, "preInstalledSw": "NA", "licenseModel": "No License required"}
	case product.Variant == cost.NetworkBalancer || product.Variant == cost.ApplicationBalancer:
		exact = map[string]string{"productFamily": "Load Balancer-" + product.Variant}
	}
	return exact, product.UsageType
}

// offer is one entry of an answer.
type offer struct {
	Product struct{ Attributes struct{ UsageType string } }
	Terms   struct {
		OnDemand map[string]struct {
			PriceDimensions map[string]struct {
				BeginRange, Unit string
				PricePerUnit     struct{ USD string }
			}
		}
	}
}

// ask returns nil unless the offers agree on one price.
func (l *List) ask(ctx context.Context, product cost.Product) (*upstream.Price, error) {
	exact, usageType := attributes(product)
	filters := []types.Filter{{Type: types.FilterTypeTermMatch, Field: new("regionCode"), Value: &l.Region}}
	for _, field := range slices.Sorted(maps.Keys(exact)) {
		filters = append(filters, types.Filter{Type: types.FilterTypeTermMatch, Field: &field, Value: new(exact[field])})
	}
	if usageType != "" {
		filters = append(filters, types.Filter{Type: types.FilterTypeContains, Field: new("usagetype"), Value: &usageType})
	}
	pages := pricing.NewGetProductsPaginator(l.API, &pricing.GetProductsInput{ServiceCode: &product.Service, Filters: filters})
	entries, err := awsclient.All(ctx, pages, func(page *pricing.GetProductsOutput) []string { return page.PriceList })
	if err != nil {
		return nil, fmt.Errorf("the Price List API does not answer; allow pricing:GetProducts, or leave out --live (%w)", err)
	}
	found := map[float64]bool{}
	for _, entry := range entries {
		var o offer
		if err := json.Unmarshal([]byte(entry), &o); err != nil {
			return nil, fmt.Errorf("cannot read the Price List API's answer: %w; leave out --live", err)
		}
		if usageType == "" || withoutRegion(o.Product.Attributes.UsageType, l.Region) == usageType {
			o.firstTiers(found)
		}
	}
	if len(found) != 1 {
		return nil, nil
	}
	return &upstream.Price{USD: slices.Collect(maps.Keys(found))[0], Date: time.Now().UTC().Format(time.DateOnly)}, nil
}

// withoutRegion takes off a prefix like USW2- or us-west-2-, and leaves one like Outposts-.
func withoutRegion(usageType, region string) string {
	return regionCode.ReplaceAllString(strings.TrimPrefix(usageType, region+"-"), "")
}

var regionCode = regexp.MustCompile(`^(EU|[A-Z]{2,4}\d)-`)

func (o offer) firstTiers(found map[float64]bool) {
	for _, term := range o.Terms.OnDemand {
		for _, tier := range term.PriceDimensions {
			if usd, err := strconv.ParseFloat(tier.PricePerUnit.USD, 64); err == nil && usd > 0 && (tier.BeginRange == "0" || tier.BeginRange == "") {
				if strings.HasPrefix(tier.Unit, "GiBps") {
					usd /= 1024
				}
				found[usd] = true
			}
		}
	}
}
