package preflight

import "github.com/drydock/drydock/internal/analysis/topology"

const terminationHandler = "aws-node-termination-handler"

var spotRules = []Rule{
	{
		ID: "mixed-instances", Summary: "A group's mixed instances policy has a setting that Auto Scaling refuses beside another.",
		check: checkMixedInstances, scope: ofType("aws_autoscaling_group", "mixed_instances_policy"),
		Consequence: "Auto Scaling refuses the group with a 400.",
		Remedy:      "Ask for Spot in the policy and not in the launch template, and give spot_instance_pools only with lowest-price.",
	},
	{
		ID: "termination-handler", Summary: "The termination handler can read neither a queue nor its node's metadata.",
		check: checkTerminationHandlers, scope: ofTerminationHandlers,
		Consequence: "Its pods crash in a loop, and Spot nodes go without being drained.",
		Remedy:      "In queue mode set queueURL. Otherwise leave useHostNetwork on.",
	},
}

func checkMixedInstances(p *platform, report reporter) {
	for _, f := range topology.Where(p.Fleets, func(f *fleet) bool { return !f.Get("mixed_instances_policy").Absent() }) {
		if f.Template.Get("instance_market_options", "market_type").Is("spot") {
			report(f.Block, "it has a mixed instances policy, and %s asks for Spot itself", f.Template)
		}
		distribution := f.Get("mixed_instances_policy", "instances_distribution")
		pools, _ := distribution.Get("spot_instance_pools").Int()
		if strategy := distribution.Get("spot_allocation_strategy"); pools > 0 && strategy.Known() && !strategy.Is("lowest-price", "") {
			report(f.Block, "it sets spot_instance_pools with the strategy %s", strategy)
		}
	}
}

func ofTerminationHandlers(s *subject, see seer) {
	for _, r := range topology.Where(s.Releases, func(r *topology.Release) bool { return r.Chart == terminationHandler }) {
		see(r.Block, doubtIf(r.Cluster == nil, notInCluster), valueDoubt(r.Block, "values"))
	}
}

func checkTerminationHandlers(p *platform, report reporter) {
	for _, r := range topology.Where(p.Releases, func(r *topology.Release) bool { return r.Chart == terminationHandler && r.Cluster != nil }) {
		switch queue := r.Value("enableSqsTerminationDraining"); {
		case queue.Is("true") && r.Value("queueURL").Absent() && r.Value("extraEnv").Absent():
			report(r.Block, "it is in queue mode, and has no queueURL")
		case isOff(queue) && r.Value("useHostNetwork").Is("false") && hidesMetadata(r.Cluster):
			report(r.Block, "it is off the host's network, and the nodes' hop limit is 1")
		}
	}
}
