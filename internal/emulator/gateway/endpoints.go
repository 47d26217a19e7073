package gateway

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/beevik/etree"
)

// endpointServicePatches applies the filters of DescribeVpcEndpointServices, which moto misreads.
func endpointServicePatches(m moto, withdrawn *sync.Map) patches {
	return patches{{"ec2", "DescribeVpcEndpointServices"}: func(ctx context.Context, c *call) (*reply, error) {
		filters := c.filters()
		for name := range filters {
			if _, known := endpointServiceFields[name]; !known {
				return nil, fmt.Errorf("the filter %s is not implemented", name)
			}
		}
		c.keepFilters(func(string) bool { return false })
		return m.edited(func(root *etree.Element) {
			filterEndpointServices(root, filters)
			removeWithdrawnZones(root, withdrawn)
		})(ctx, c)
	}}
}

// endpointServiceFields says where in a service's description each filter looks.
var endpointServiceFields = map[string]string{
	"service-name": "serviceName",
	"service-type": "serviceType/item/serviceType",
}

func filterEndpointServices(root *etree.Element, filters map[string][]string) {
	kept := map[string]bool{}
	for _, service := range root.FindElements("serviceDetailSet/item") {
		// moto lists some services twice.
		identity := textAt(service, "serviceName") + " " + textAt(service, endpointServiceFields["service-type"])
		wanted := !kept[identity]
		for name, values := range filters {
			wanted = wanted && slices.Contains(values, textAt(service, endpointServiceFields[name]))
		}
		if !wanted {
			service.Parent().RemoveChild(service)
			continue
		}
		kept[identity], kept[textAt(service, "serviceName")] = true, true
	}
	for _, name := range root.FindElements("serviceNameSet/item") {
		if !kept[name.Text()] {
			name.Parent().RemoveChild(name)
		}
	}
}
