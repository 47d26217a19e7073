package preflight

import (
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

var tokenRules = []Rule{
	{
		ID: "static-token", Severity: Warning, Summary: "A Kubernetes or Helm provider holds an EKS token.", check: checkStaticTokens,
		Consequence: "The token lasts 15 minutes, so a longer apply fails with Unauthorized.",
		Remedy:      "Authenticate by exec, with `aws eks get-token`.",
		scope:       ofObjects,
	},
	{
		ID: "token-for-other-cluster", Summary: "A Kubernetes or Helm provider asks for the token of another cluster than its own.", check: checkTokenCluster,
		Consequence: "Its first resource is refused as Unauthorized, after the cluster is built.",
		Remedy:      "Give `aws eks get-token` the name of the cluster that the provider's host belongs to.",
		scope:       ofObjects,
	},
}

func checkStaticTokens(p *platform, report reporter) {
	for _, provider := range p.Of(tfmodel.Provider) {
		if source, _ := topology.Connection(provider).Get("token").Ref(); source != nil && source.Type == "data.aws_eks_cluster_auth" {
			report(provider, "its token comes from %s", source)
		}
	}
}

func checkTokenCluster(p *platform, report reporter) {
	for _, provider := range p.Of(tfmodel.Provider) {
		connection := topology.Connection(provider)
		own := provider.Link(connection.Get("host"), "aws_eks_cluster").Get("name")
		arguments := connection.Get("exec", "args").Items()
		i := slices.IndexFunc(arguments, func(argument value) bool { return argument.Is("--cluster-name") })
		if i >= 0 && i+1 < len(arguments) && same(arguments[i+1], own) == topology.No {
			report(provider, "its host is that of %s, and its token that of %s", own, arguments[i+1])
		}
	}
}
