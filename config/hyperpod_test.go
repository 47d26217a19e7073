package config_test

import (
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

func lustre(options string) []string { return sections("lustre: {" + options + "}") }

func hyperPod(options, group string) string {
	return "hyperpod: {" + options + "instanceGroups: {a: {" + group + "}}}"
}

func gpuGroup(options string) []string {
	return sections(hyperPod("", "instanceType: ml.g5.8xlarge, "+options))
}

func TestEveryOfferedLustreIsAccepted(t *testing.T) {
	for _, options := range []string{
		"",
		"deploymentType: SCRATCH_1, capacityGiB: 2400", "deploymentType: SCRATCH_1, capacityGiB: 7200, version: 2.12",
		"deploymentType: SCRATCH_2, capacityGiB: 4800, repositories: {a: {}}",
		"deploymentType: PERSISTENT_1, throughputPerTiB: 50", "deploymentType: PERSISTENT_1, throughputPerTiB: 100, version: 2.12, repositories: {a: {}}",
		"deploymentType: PERSISTENT_1, storageType: HDD, capacityGiB: 12000, driveCache: true",
		"deploymentType: PERSISTENT_1, storageType: HDD, throughputPerTiB: 40, capacityGiB: 5400",
		"throughputPerTiB: 125, version: 2.12, compression: NONE", "throughputPerTiB: 1000, capacityGiB: 7200, metadataIops: 1500", "metadataIops: 192000",
		"efa: true", "efa: true, throughputPerTiB: 125, capacityGiB: 76800", "efa: true, throughputPerTiB: 500, capacityGiB: 9600", "efa: true, throughputPerTiB: 1000, capacityGiB: 14400",
		"storageType: INTELLIGENT_TIERING", "storageType: INTELLIGENT_TIERING, throughputMBps: 8000, metadataIops: 12000, readCacheGiB: 0, efa: true",
		"repositories: {data: {}, database: {}, a: {bucket: b-1, prefix: x}, b: {bucket: b-1, prefix: xy}}",
		"existing: {fileSystemId: fs-00000001, dnsName: fs.example, mountName: abc}, capacityGiB: 5000, claims: [default/a]",
	} {
		if _, faults := config.Load(synth.Project(t, edited(lustre(options)...))); len(withoutAgedVersion(faults)) > 0 {
			t.Errorf("%s: %q", options, faults)
		}
	}
}

func TestLustreMistakes(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"capacity":            {lustre("capacityGiB: 3600"), `lustre.capacityGiB: "3600" ...use 2400 or 4800`},
		"tiny capacity":       {lustre("capacityGiB: 100"), "lustre.capacityGiB: ...use 1200"},
		"throughput":          {lustre("throughputPerTiB: 200"), `lustre.throughputPerTiB: "200" ...use 125 or 250`},
		"EFA capacity":        {lustre("efa: true, capacityGiB: 1200"), "lustre.capacityGiB: ...use 19200"},
		"HDD capacity":        {lustre("deploymentType: PERSISTENT_1, storageType: HDD, capacityGiB: 7200"), "lustre.capacityGiB: ...use 6000 or 12000"},
		"scratch capacity":    {lustre("deploymentType: SCRATCH_1, capacityGiB: 4800"), "lustre.capacityGiB: ...use 3600 or 7200"},
		"scratch throughput":  {lustre("deploymentType: SCRATCH_2, throughputPerTiB: 200"), "lustre.throughputPerTiB: is not offered"},
		"scratch key":         {lustre(`deploymentType: SCRATCH_2, kmsKeyArn: "arn:aws:kms:us-west-2:123456789012:key/a"`), "lustre.kmsKeyArn: is not offered"},
		"HDD on PERSISTENT_2": {lustre("storageType: HDD"), "lustre.storageType: ...not offered for PERSISTENT_2"},
		"old version":         {lustre("version: 2.10"), `lustre.version: "2.10" ...2.15, 2.12`},
		"EFA at 2.12":         {lustre("version: 2.12, efa: true"), "lustre.efa: is not offered"},
		"metadata":            {lustre("metadataIops: 9000"), "lustre.metadataIops: ...use 6000 or 12000"},
		"too much metadata":   {lustre("metadataIops: 204000"), "lustre.metadataIops: ...use 192000"},
		"tiering with a size": {lustre("storageType: INTELLIGENT_TIERING, capacityGiB: 1200"), "lustre.capacityGiB: is not offered"},
		"tiering with S3":     {lustre("storageType: INTELLIGENT_TIERING, repositories: {a: {}}"), "lustre.repositories: is not offered"},
		"paths overlap":       {lustre("repositories: {a: {path: /}, b: {}}"), `lustre.repositories.b.path: "/b" overlaps /`},
		"prefixes overlap":    {lustre("repositories: {a: {bucket: data, prefix: x/}, b: {bucket: data, prefix: x/y}}"), "lustre.repositories.b.prefix: ...overlaps"},
		"nine links":          {lustre("repositories: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, h: {}, i: {}}"), "lustre.repositories: ...8"},
		"event":               {lustre("repositories: {a: {export: [new]}}"), `lustre.repositories.a.export[0]: ...did you mean "NEW"`},
		"claim form":          {lustre("claims: [fsx-claim]"), "lustre.claims[0]: ...namespace/name"},
		"claim namespace":     {lustre("claims: [ml/data]"), "lustre.claims[0]: ...not a namespace"},
		"sample alone":        {lustre("sample: true"), "lustre.sample: ...needs a repository"},
		"no mount name":       {lustre("existing: {fileSystemId: fs-00000001, dnsName: fs.example}"), "lustre.existing.mountName: is missing"},
		"two drivers":         {append(lustre(""), addons("eks: {aws-fsx-csi-driver: {policies: [AmazonFSxFullAccess]}}")), "addons.eks.aws-fsx-csi-driver: would clash"},
		"no way to images":    {append(lustre(""), sealed), "lustre.driver: ...imageMirror"},
	}, false)
}

func TestHyperPodMistakes(t *testing.T) {
	const gpu = "instanceType: ml.g5.8xlarge"
	requireOneFault(t, map[string]faultCase{
		"no ml.":           {sections(hyperPod("", "instanceType: g5.8xlarge")), "hyperpod.instanceGroups.a.instanceType: ...write ml.g5.8xlarge"},
		"no groups":        {sections("nodeGroups", "hyperpod: {}"), "hyperpod.instanceGroups: has 0 groups"},
		"name":             {sections("name: my_demo", hyperPod("", gpu)), `hyperpod.name: "my_demo" is not a name that SageMaker accepts`},
		"zone":             {gpuGroup("zone: us-west-2c"), "hyperpod.instanceGroups.a.zone: ...no private subnet"},
		"checks on CPUs":   {sections(hyperPod("", "instanceType: ml.m5.xlarge, deepHealthChecks: [InstanceStress]")), "hyperpod.instanceGroups.a.deepHealthChecks: ...GPU and Trainium"},
		"checks and taint": {gpuGroup(`deepHealthChecks: [InstanceStress], taints: ["a:NoSchedule"]`), "hyperpod.instanceGroups.a.deepHealthChecks: ...taints"},
		"all tainted":      {append(gpuGroup(`taints: ["a:NoSchedule"]`), "nodeGroups"), "hyperpod.instanceGroups: ...coredns has nowhere"},
		"missing script":   {sections(hyperPod("onCreate: setup.sh, ", gpu)), `hyperpod.onCreate: "setup.sh" is not a file`},
		"branch as commit": {sections(hyperPod("chart: {commit: main}, ", gpu)), "hyperpod.chart.commit: ...40 digits"},
		"missing chart":    {sections(hyperPod("chart: {path: ./nowhere}, ", gpu)), "hyperpod.chart.path: ...drydock fetch"},
		"no way to images": {sections(sealed, hyperPod("", gpu)), "hyperpod.chart: ...imageMirror"},
	}, false)
}

func TestHyperPodWarnings(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"other zone":    {append(gpuGroup("zone: us-west-2b"), lustre("")...), `lustre.zone: "us-west-2a" is not the zone of hyperpod.instanceGroups.a`},
		"few pod slots": {sections("nodeGroups", hyperPod("", "instanceType: ml.t3.medium")), "hyperpod.instanceGroups: have room for about 2 more pods, and the add-ons need 4"},
		"Lustre 2.10":   {lustre("deploymentType: SCRATCH_1, version: 2.10"), "lustre.version: ...AL2023"},
		"Neuron taint":  {sections(hyperPod("", `instanceType: ml.trn1.32xlarge, taints: ["team=a:NoSchedule"]`)), "hyperpod.instanceGroups.a: will get no Neuron plugin"},
	}, true)
}
