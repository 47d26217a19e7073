package random_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type section = map[string]any

// generator writes configurations that the documentation says are valid.
type generator struct {
	*rand.Rand
	zones []string
	// sealed is set if private subnets have no way out.
	sealed bool
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) sometimes(s section, key string, value any) {
	if g.IntN(2) == 0 {
		s[key] = value
	}
}

func (g *generator) binding() section { return section{"binding": pick(g, "podIdentity", "irsa")} }

func validConfig(seed uint64) section {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	region := pick(g, []string{"us-west-2", "us-west-2a", "us-west-2b", "us-west-2c"}, []string{"eu-central-1", "euc1-az1", "euc1-az2", "euc1-az3"},
		[]string{"us-gov-west-1", "us-gov-west-1a", "us-gov-west-1b", "us-gov-west-1c"})
	g.zones = region[1:pick(g, 3, 4)]
	nat := pick(g, "single", "single", "perZone", "none")
	g.sealed = nat == "none"
	network := section{"zones": g.zones, "nat": nat, "cidr": pick(g, "10.0.0.0/16", "172.31.0.0/18", "192.168.0.0/20")}
	config := section{"name": pick(g, "a", "demo", "long-"+strings.Repeat("n", 35)), "region": region[0], "network": network}
	if g.IntN(5) == 0 {
		private := section{}
		for i, zone := range g.zones {
			private[zone] = fmt.Sprintf("subnet-0123456789abcdef%d", i)
		}
		network["existing"] = section{"vpcId": "vpc-0123456789abcdef0", "privateSubnets": private}
	} else {
		g.sometimes(network, "flowLogs", section{})
	}
	g.sometimes(config, "state", section{"s3": section{"bucket": "example-state"}})
	g.sometimes(config, "tags", section{"team": pick(g, "ml", "a b", "x:y/z")})
	g.sometimes(config, "protect", false)
	if g.sealed || region[0] == "us-gov-west-1" {
		config["imageMirror"] = "123456789012.dkr.ecr." + region[0] + ".amazonaws.com/mirror"
	}
	withNomad := !g.sealed && g.IntN(3) == 0
	if withNomad {
		config["nomad"] = g.nomad()
	}
	if !withNomad || g.IntN(2) == 0 {
		g.kubernetes(config, network["existing"] == nil)
	}
	return config
}

func (g *generator) kubernetes(config section, hasPublicSubnets bool) {
	cluster := section{"version": pick(g, "1.35", "1.36"), "nodeAuth": pick(g, "accessEntries", "awsAuth")}
	g.sometimes(cluster, "publicAccessCidrs", []string{pick(g, "0.0.0.0/0", "203.0.113.0/24")})
	g.sometimes(cluster, "privateAccessCidrs", pick(g, []string{}, []string{"10.99.0.0/16"}))
	g.sometimes(cluster, "serviceCidr", "172.20.0.0/16")
	g.sometimes(cluster, "access", section{"team": section{"principal": "arn:aws:iam::123456789012:role/team", "policy": pick(g, "clusterAdmin", "view")}})
	config["cluster"] = cluster

	withHyperPod := g.IntN(4) == 0
	if withHyperPod {
		config["hyperpod"] = section{"zone": pick(g, g.zones...), "instanceGroups": section{
			"workers": section{"instanceType": pick(g, "ml.g5.8xlarge", "ml.m5.4xlarge", "ml.p5.48xlarge"), "count": 1 + g.IntN(3)},
		}}
	}
	if !withHyperPod || g.IntN(2) == 0 {
		groups := section{}
		for i := range 1 + g.IntN(3) {
			groups[fmt.Sprint("group-", i)] = g.nodeGroup(i == 0, hasPublicSubnets)
		}
		config["nodeGroups"] = groups
	}

	addons := section{}
	for _, key := range []string{"ebsCsi", "efsCsi", "cloudWatch", "clusterAutoscaler", "loadBalancerController"} {
		g.sometimes(addons, key, g.binding())
	}
	g.sometimes(addons, "metricsServer", section{})
	g.sometimes(addons, "vpcCni", section{"prefixDelegation": true})
	g.sometimes(addons, "istio", section{"mode": pick(g, "sidecar", "ambient"), "gateway": pick(g, "none", "internal")})
	config["addons"] = addons
	g.sometimes(config, "identities", section{"reader": section{"binding": pick(g, "podIdentity", "irsa"), "policies": []string{"AmazonS3ReadOnlyAccess"}}})
	g.sometimes(config, "charts", section{"hello": section{"chart": "./charts/hello"}})
	if g.IntN(3) == 0 {
		driver := g.binding()
		g.sometimes(driver, "dynamicProvisioning", true)
		lustre := section{"zone": pick(g, g.zones...), "claims": []string{"default/data"}, "driver": driver, "deploymentType": "PERSISTENT_2", "efa": true}
		if g.IntN(3) > 0 {
			lustre["deploymentType"], lustre["efa"] = pick(g, "PERSISTENT_2", "PERSISTENT_1", "SCRATCH_2"), false
		}
		g.sometimes(lustre, "repositories", section{"in": section{}, "out": section{"bucket": "example-data", "prefix": "out"}})
		config["lustre"] = lustre
	}
}

func (g *generator) nodeGroup(system, hasPublicSubnets bool) section {
	group := section{"instanceTypes": pick(g, []string{"m7i.large"}, []string{"m7g.xlarge", "m6g.xlarge"}, []string{"g6.xlarge"}), "min": 1 + g.IntN(3), "max": 4 + g.IntN(4)}
	g.sometimes(group, "selfManaged", true)
	g.sometimes(group, "os", "bottlerocket")
	g.sometimes(group, "spot", true)
	g.sometimes(group, "podsUseNodeRole", true)
	g.sometimes(group, "zones", g.zones[1:])
	switch {
	case g.IntN(5) == 0:
		group["instanceTypes"], group["efa"], group["zones"] = []string{"g6e.12xlarge"}, true, g.zones[:1]
	case hasPublicSubnets && g.IntN(3) == 0:
		group["subnets"] = "public"
	}
	if !system {
		g.sometimes(group, "min", 0)
		g.sometimes(group, "taints", []string{"pool=batch:NoSchedule"})
	}
	return group
}

func (g *generator) nomad() section {
	nomad := section{"servers": section{"count": pick(g, 1, 3, 5), "instanceType": pick(g, "m7i.large", "m7g.large")}, "clients": section{"count": 1 + g.IntN(3)}}
	if g.IntN(4) > 0 {
		efs := section{"volumes": section{"cache": section{}}}
		g.sometimes(efs, "zone", pick(g, g.zones...))
		nomad["efs"] = efs
		g.sometimes(nomad, "sample", true)
	}
	return nomad
}
