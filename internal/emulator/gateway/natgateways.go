package gateway

import "github.com/beevik/etree"

// natGatewayPatches adds the mode that moto leaves out. Without it the provider reads
// neither a gateway's subnet nor its address, and would replace one that it has imported.
func natGatewayPatches(m moto) patches {
	return patches{{"ec2", "DescribeNatGateways"}: m.edited(func(root *etree.Element) {
		for _, gateway := range root.FindElements("natGatewaySet/item") {
			setText(gateway, "availabilityMode", "zonal")
		}
	})}
}
