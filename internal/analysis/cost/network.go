package cost

import (
	"fmt"
	"regexp"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// free matches the types for which AWS charges nothing. Any other that has no pricer is listed as having no price.
var free = regexp.MustCompile(`^aws_(iam_\w+|vpc_(security_group|ipv4)_\w+|subnet|(egress_only_)?internet_gateway|route(_table\w*)?|` +
	`(default_)?security_group|key_pair|placement_group|launch_template|autoscaling_group_tag|s3_(bucket_\w+|object)|ssm_(document|association)|` +
	`eks_(access_\w+|addon|pod_identity_association|identity_provider_config)|efs_(access_point|mount_target|file_system_policy)|` +
	`lb_(listener|target_group)|autoscaling_attachment|cloudwatch_event_\w+|sqs_queue_policy)$`)

var interfaceEndpoint = Product{Service: "AmazonVPC", UsageType: "VpcEndpoint-Hours"}

func init() {
	pricers["aws_vpc"] = func(b *bill) { b.byUse("traffic between zones and to the internet") }
	pricers["aws_eip"] = func(b *bill) { b.hourly("public addresses", publicAddress, 1) }
	pricers["aws_nat_gateway"] = func(b *bill) {
		b.hourly("NAT gateways", natGateway, 1)
		b.byUse("traffic through NAT")
	}
	pricers["aws_vpc_endpoint"] = func(b *bill) {
		if zones := zonesOfEndpoint(b.resource); zones > 0 {
			b.hourly("interface endpoints, in each zone", interfaceEndpoint, zones)
			b.byUse("traffic through endpoints")
		} else if b.resource.Text("vpc_endpoint_type") == "Interface" {
			b.unpriced("interface endpoints in zones that only a deploy knows")
		}
	}
	pricers["aws_lb"] = func(b *bill) {
		b.hourly("load balancer", Product{Service: "AWSELB", UsageType: "LoadBalancerUsage", Variant: ApplicationBalancer}, 1)
		b.byUse("the load balancer's traffic, and any public addresses")
	}
	pricers["aws_flow_log"] = func(b *bill) { b.byUse("flow logs") }
}

func zonesOfEndpoint(endpoint tfstate.Resource) int {
	return len(tfstate.Decode[struct {
		Subnets []string `json:"subnet_ids"`
	}](endpoint).Subnets)
}

// warnOfEndpoints speaks up where they cost more than the gateway that they are meant to save.
func (b *bill) warnOfEndpoints() {
	var endpoints, interfaces int
	for _, endpoint := range b.all("aws_vpc_endpoint") {
		zones := zonesOfEndpoint(endpoint)
		endpoints, interfaces = endpoints+min(zones, 1), interfaces+zones
	}
	if interfaces == 0 {
		return
	}
	each, known := b.price(interfaceEndpoint)
	if nat, _ := b.price(natGateway); known && each*float64(interfaces) > nat {
		b.Warnings = append(b.Warnings, fmt.Sprintf("network: each of %d endpoints is billed in each of its zones, %d times in all. "+
			"That is %s a month, and a NAT gateway is %s", endpoints, interfaces, dollars(each*float64(interfaces*hoursInAMonth)), dollars(nat*hoursInAMonth)))
	}
}
