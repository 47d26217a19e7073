package cost

import (
	"strings"

	"github.com/drydock/drydock/internal/catalog/upstream"
)

// Product is something that AWS bills by the hour or by the month, as its Price List names it.
type Product struct {
	Service string
	// UsageType is without the region's prefix.
	UsageType string
	// Variant tells apart the products of one usage type, such as Windows from Linux.
	Variant string
}

// Prices gives the price of one unit of a product, if it is known.
type Prices func(Product) (upstream.Price, bool)

// InstanceUsage begins the usage type of an instance.
const InstanceUsage = "BoxUsage:"

// Listed are the prices in Drydock's own table, which are those of upstream.PricesRegion.
func Listed(p Product) (upstream.Price, bool) {
	if instanceType, isInstance := strings.CutPrefix(p.UsageType, InstanceUsage); isInstance && p.Variant == Linux {
		return upstream.InstancePrice(instanceType)
	}
	return upstream.ListPrice(p.UsageType)
}

// The variants.
const (
	Linux               = "Linux"
	Windows             = "Windows"
	NetworkBalancer     = "Network"
	ApplicationBalancer = "Application"
)

const hoursInAMonth = 730

func ofEC2(usageType string) Product { return Product{Service: "AmazonEC2", UsageType: usageType} }

var (
	natGateway    = ofEC2("NatGateway-Hours")
	publicAddress = Product{Service: "AmazonVPC", UsageType: "PublicIPv4:InUseAddress"}
)
