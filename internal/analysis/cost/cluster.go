package cost

import (
	"strings"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

func init() {
	pricers["aws_eks_cluster"] = (*bill).controlPlane
	pricers["aws_eks_fargate_profile"] = func(b *bill) { b.byUse("pods on Fargate") }
	pricers["aws_kms_key"] = func(b *bill) { b.charge("keys", Product{Service: "awskms", UsageType: "KMS-Keys"}, 1, 1) }
	pricers["aws_secretsmanager_secret"] = func(b *bill) {
		b.charge("secrets", Product{Service: "AWSSecretsManager", UsageType: "AWSSecretsManager-Secrets"}, 1, 1)
	}
	pricers["aws_cloudwatch_log_group"] = func(b *bill) { b.byUse("logs") }
	pricers["aws_sqs_queue"] = func(b *bill) { b.byUse("messages") }
	pricers["aws_prometheus_workspace"] = func(b *bill) { b.byUse("metrics") }
	pricers["aws_prometheus_scraper"] = func(b *bill) { b.unpriced("the scraper's hours") }
	pricers["kubernetes_storage_class_v1"] = func(b *bill) { b.byUse("the volumes of claims") }
	pricers["helm_release"] = (*bill).release
}

func (b *bill) controlPlane() {
	extra := Product{Service: "AmazonEKS", UsageType: "AmazonEKS-Hours:extendedSupport"}
	b.hourly("control plane", Product{Service: "AmazonEKS", UsageType: "AmazonEKS-Hours:perCluster"}, 1)
	b.byUse("the load balancers of your Services and Ingresses")
	cluster := tfstate.Decode[struct {
		Version string
		Compute blocks[struct{ Enabled bool }] `json:"compute_config"`
	}](b.resource)
	if cluster.Compute.first().Enabled {
		b.byUse("Auto Mode's nodes, and its fee for each")
	}
	minor, _ := eksfacts.Minor(cluster.Version) // one that is not known has no dates
	support := eksfacts.SupportOf(minor)
	if support == (eksfacts.Support{}) {
		return
	}
	if b.today > support.Standard {
		b.hourly("extended support of "+cluster.Version, extra, 1)
	}
	switch usd, known := b.price(extra); {
	case known && b.today > support.Standard:
		b.warn("%s is in extended support, which adds %s a month until you upgrade", cluster.Version, dollars(usd*hoursInAMonth))
	case known && b.soon > support.Standard:
		b.warn("%s leaves standard support on %s, and then costs %s more a month", cluster.Version, support.Standard, dollars(usd*hoursInAMonth))
	}
}

func (b *bill) release() {
	switch name := b.resource.Text("name"); {
	case strings.HasPrefix(name, "node-pool-"):
		b.byUse("the nodes that pods ask for")
	case name == "istio-ingressgateway":
		b.hourly("load balancer", Product{Service: "AWSELB", UsageType: "LoadBalancerUsage", Variant: NetworkBalancer}, 1)
		b.byUse("the load balancer's traffic, and any public addresses")
	}
}
