package constructs

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const (
	internalScheme, publicScheme = "internal", "public"
	defaultTraefikImage          = "public.ecr.aws/docker/library/traefik:v3.7.1"
)

// NomadIngressOptions are the `nomad.ingress` section of drydock.yaml.
type NomadIngressOptions struct {
	// Scheme says whether the load balancer faces the VPC or the internet: internal or public. Changing it gives the load balancer another
	// address. Default: internal.
	Scheme string `yaml:"scheme"`
	// Cidrs are the address ranges that may reach the load balancer. No tokens. Default: the VPC's range if it is internal; a public one must list
	// them.
	Cidrs []string `yaml:"cidrs"`
	// CertificateArn is a certificate in ACM. With it the load balancer serves HTTPS, and sends HTTP there. Default: plain HTTP.
	CertificateArn string `yaml:"certificateArn"`
	// NodePool is the pool on each of whose clients Traefik runs. Default: default, which is `clients`.
	NodePool string `yaml:"nodePool"`
	// Image is Traefik's container image. No tokens. Default: the official one of v3.7.1, from ECR Public.
	Image string `yaml:"image"`
}

// WithDefaults returns the options with every default filled in for a load balancer in vpc.
func (o NomadIngressOptions) WithDefaults(vpc Vpc) NomadIngressOptions {
	o.Scheme = cmp.Or(o.Scheme, internalScheme)
	o.NodePool = cmp.Or(o.NodePool, nomadscript.DefaultPool)
	o.Image = cmp.Or(o.Image, defaultTraefikImage)
	if len(o.Cidrs) == 0 && o.Scheme == internalScheme && check.Known(vpc.Cidr) {
		o.Cidrs = []string{vpc.Cidr}
	}
	return o
}

func (o NomadIngressOptions) tier() SubnetKind {
	if o.Scheme == publicScheme {
		return PublicSubnets
	}
	return PrivateSubnets
}

var certificateArn = check.NewFormat(`arn:[\w-]+:acm:[\w-]+:\d{12}:certificate/[\w-]+`, "the ARN of a certificate", "give one that `aws acm list-certificates` shows")

// validate is for options with their defaults.
func (o NomadIngressOptions) validate(vpc Vpc, pools map[string]NomadMachineOptions) (faults fault.List) {
	check.OneOf(&faults, fault.At("scheme"), o.Scheme, internalScheme, publicScheme)
	certificateArn.Check(&faults, fault.At("certificateArn"), o.CertificateArn)
	containerImage.Check(&faults, fault.At("image"), o.Image)
	if tftext.IsToken(o.Image + strings.Join(o.Cidrs, "")) {
		faults.Add(nil, "", "is given a token as its image or in its ranges", "give those as text")
	}
	check.Each(&faults, fault.At("cidrs"), o.Cidrs, func(path fault.Path, cidr string) { check.Cidr(&faults, path, cidr) })
	if len(o.Cidrs) == 0 {
		faults.Add(fault.At("cidrs"), "", "is missing, so nobody could reach the load balancer", "list the ranges of its users; 0.0.0.0/0 is everybody")
	}
	if o.Scheme == publicScheme && o.CertificateArn == "" {
		faults.Warn(fault.At("certificateArn"), "", "is missing, so requests cross the internet unencrypted", "give a certificate from ACM")
	}
	zones := vpc.zonesWith(o.tier())
	if len(zones) < 2 {
		faults.Add(nil, "", fmt.Sprintf("needs %s subnets in two zones, as every Application Load Balancer does", o.tier()), "add a zone to the network")
	}
	switch pool, present := pools[o.NodePool]; {
	case !present:
		faults.Add(fault.At("nodePool"), o.NodePool, "is not a pool of this cluster", check.Choose(o.NodePool, sortedKeys(pools)))
	case *pool.Count == 0:
		faults.Warn(fault.At("nodePool"), o.NodePool, "has no client, so every request will fail", "raise its count, or name another pool")
	case len(zones) >= 2 && slices.ContainsFunc(pool.Zones, func(zone string) bool { return !slices.Contains(zones, zone) }):
		faults.Warn(fault.At("nodePool"), o.NodePool, "has clients in a zone where the load balancer has no subnet, and they get no request",
			"keep the pool in "+strings.Join(zones, ", "))
	}
	return faults
}

func (o NomadIngressOptions) job(vpc Vpc, namespaces []string) []byte {
	// Only the load balancer and other clients reach Traefik, so where the VPC's range is not known any private one will do.
	trusted := []string{"10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16"}
	if whole, err := netip.ParsePrefix(vpc.Cidr); err == nil && !whole.Addr().IsPrivate() {
		trusted = append(trusted, vpc.Cidr)
	}
	return nomadscript.Ingress{Pool: o.NodePool, Image: o.Image, Namespaces: namespaces, Trusted: trusted}.Job()
}

// NomadIngress is the load balancer in front of Traefik.
type NomadIngress struct {
	DNSName, ZoneID, SecurityGroupID string
	// Resource is the aws_lb, and TargetGroup the aws_lb_target_group.
	Resource, TargetGroup cdktf.TerraformResource
}

func (c nomadBuilder) ingress(clients securityGroup, pool NomadMachines) *NomadIngress {
	s, o, name := c.child("ingress"), c.Ingress, c.Name+"-nomad-ingress"
	group := s.securityGroup("network", name, "The load balancer of Nomad", c.Vpc.ID, nil)
	listening := []int{80}
	if o.CertificateArn != "" {
		listening = append(listening, 443)
	}
	for _, port := range listening {
		for _, cidr := range o.Cidrs {
			group.ingress(fmt.Sprintf("%d-from-%s", port, strings.NewReplacer(".", "-", "/", "-").Replace(cidr)), "Users", tcp(port, port), cidrPeer(cidr))
		}
	}
	traefik := tcp(nomadscript.IngressPort, nomadscript.IngressPingPort)
	group.egress("to-clients", "Traefik", traefik, clients.peer())
	securityGroup{s, clients.id}.ingress("to-traefik", "The load balancer", traefik, group.peer())

	balancer := s.withArguments("balancer", "aws_lb", Values{
		"name_prefix": "nomad-", "load_balancer_type": "application", "internal": o.Scheme != publicScheme, "tags": nameTag(name),
		"subnets": c.Vpc.subnetIDs(o.tier(), c.Vpc.zonesWith(o.tier())), "security_groups": []string{group.id}, "drop_invalid_header_fields": true,
	})
	targets := s.withArguments("targets", "aws_lb_target_group", Values{
		"name_prefix": "nomad-", "vpc_id": c.Vpc.ID, "protocol": "HTTP", "port": nomadscript.IngressPort, "tags": nameTag(name),
		"deregistration_delay": "30", // a client starts to drain only after it
		"health_check": Values{
			"path": "/ping", "port": strconv.Itoa(nomadscript.IngressPingPort), "interval": 5, "timeout": 3, "healthy_threshold": 2, "unhealthy_threshold": 2,
		},
	})
	balancerArn, targetsArn := *balancer.GetStringAttribute(new("arn")), *targets.GetStringAttribute(new("arn"))
	// A resource of its own, since the group's argument would stay when the ingress goes. The group keeps EC2's
	// health check, or a fault in Traefik would replace every client.
	s.withArguments("attachment", "aws_autoscaling_attachment", Values{"autoscaling_group_name": pool.AutoScalingGroupName, "lb_target_group_arn": targetsArn})
	s.listeners(balancerArn, targetsArn, o.CertificateArn)
	return &NomadIngress{
		DNSName: *balancer.GetStringAttribute(new("dns_name")), ZoneID: *balancer.GetStringAttribute(new("zone_id")), SecurityGroupID: group.id,
		Resource: balancer, TargetGroup: targets,
	}
}

func (s resourceScope) listeners(balancerArn, targetsArn, certificateArn string) {
	forward := Values{"type": "forward", "target_group_arn": targetsArn}
	plain := Values{"load_balancer_arn": balancerArn, "port": 80, "protocol": "HTTP", "default_action": forward}
	if certificateArn != "" {
		plain["default_action"] = Values{"type": "redirect", "redirect": Values{"port": "443", "protocol": "HTTPS", "status_code": "HTTP_301"}}
		s.withArguments("https", "aws_lb_listener", Values{
			"load_balancer_arn": balancerArn, "port": 443, "protocol": "HTTPS", "default_action": forward,
			"certificate_arn": certificateArn, "ssl_policy": "ELBSecurityPolicy-TLS13-1-2-Res-2021-06",
		})
	}
	s.withArguments("http", "aws_lb_listener", plain)
}
