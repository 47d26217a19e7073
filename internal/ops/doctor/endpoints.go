package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
)

// checkEndpoints asks which services the region has endpoints for, which no table knows.
func (a account) checkEndpoints(ctx context.Context) {
	wanted := a.platform.Resolve().InterfaceEndpoints()
	if len(wanted) == 0 {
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
		return slices.ContainsFunc(offered, func(name string) bool {
			return strings.HasSuffix(name, "."+a.platform.Region+"."+service) || name == "com.amazonaws."+service
		})
	})
	if len(missing) > 0 {
		a.Say(Failed, subject, "%s has none for %s; correct network.endpoints, or give the network a NAT gateway", a.platform.Region, strings.Join(missing, ", "))
	} else {
		a.Say(Fine, subject, "%s has all %d", a.platform.Region, len(wanted))
	}
}
