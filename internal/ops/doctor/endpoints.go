package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

// checkEndpoints asks which services the region has endpoints for, which no table knows.
func (a account) checkEndpoints(ctx context.Context) {
	resolved := a.platform.Resolve()
	wanted := slices.Concat(a.platform.Network.Endpoints, resolved.Endpoints())
	if resolved.NoInternet() {
		wanted = append(wanted, eksfacts.NodeEndpoints()...)
	}
	if wanted = slices.Compact(slices.Sorted(slices.Values(wanted))); len(wanted) == 0 {
		return
	}
	const subject = "VPC endpoints"
	var offered []string
	for input := (ec2.DescribeVpcEndpointServicesInput{}); ; {
		page, err := a.EC2.DescribeVpcEndpointServices(ctx, &input)
		if a.unread(subject, "ec2:DescribeVpcEndpointServices", err) {
			return
		}
		if offered, input.NextToken = append(offered, page.ServiceNames...), page.NextToken; page.NextToken == nil {
			break
		}
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(service string) bool {
		return slices.ContainsFunc(upstream.EndpointNames(a.platform.Region, service), func(name string) bool { return slices.Contains(offered, name) })
	})
	if len(missing) > 0 {
		a.Say(Failed, subject, "%s has none for %s; correct network.endpoints, or give the network a NAT gateway", a.platform.Region, strings.Join(missing, ", "))
	} else {
		a.Say(Fine, subject, "%s has all %d", a.platform.Region, len(wanted))
	}
}
