package gateway

import "github.com/aws/aws-sdk-go-v2/service/pricing"

// pricingPatches give a list with no prices. Any that the emulator made up would only agree with Drydock's own.
func pricingPatches() patches {
	return patches{{"pricing", "GetProducts"}: typed(func(*pricing.GetProductsInput) (pricing.GetProductsOutput, *refusal) {
		return pricing.GetProductsOutput{PriceList: []string{}}, nil
	})}
}
