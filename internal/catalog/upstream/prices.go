package upstream

import _ "embed"

var (
	//go:embed tables/instance-prices.txt
	instancePrices table[float64]
	//go:embed tables/list-prices.txt
	listPrices table[Price]
)

// PricesRegion is the region of every price here.
const PricesRegion = "us-east-1"

// Price is an on-demand list price, with the day on which its source gave it.
type Price struct {
	USD  float64 `json:"usd"`
	Date string  `json:"date"`
}

// InstancePrice is that of an hour of an instance type with Linux.
func InstancePrice(instanceType string) (Price, bool) {
	usd, found := instancePrices.row(instanceType)
	return Price{usd, instancePrices.date()}, found
}

// ListPrice is that of one unit of anything else, by the end of the usage type that AWS bills it under.
func ListPrice(usageType string) (Price, bool) { return listPrices.row(usageType) }
