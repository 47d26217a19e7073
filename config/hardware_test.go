package config_test

import "testing"

func TestA1DoesNotBootAL2023(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"a node group": {sections(group("instanceTypes: [a1.large], min: 1")), `nodeGroups.b.instanceTypes[0]: "a1.large" has a first-generation Graviton`},
		"Nomad":        {sections("nomad: {clients: {instanceType: a1.large}}"), `nomad.clients.instanceType: "a1.large" has a first-generation Graviton`},
	}, false)
}

func TestWhatHyperPodMayNotSupport(t *testing.T) {
	with := func(instanceType string) string {
		return "hyperpod: {instanceGroups: {a: {instanceType: " + instanceType + "}}}"
	}
	requireOneFault(t, map[string]faultCase{
		"a version": {sections(cluster(""), with("ml.g5.8xlarge")), `cluster.version: "1.36" is newer than 1.35`},
		"a type":    {sections(with("ml.c7i.large")), `hyperpod.instanceGroups.a.instanceType: "ml.c7i.large" is not among the types`},
	}, true)
}
