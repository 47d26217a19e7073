package config_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

const (
	ed25519Key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"
	theirs     = "launchTemplate: {id: lt-0123456789abcdef0, version: 3}"
	wideVpc    = `network: {zones: [us-west-2a, us-west-2b], existing: {vpcId: vpc-0123456789abcdef0, ` +
		`privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}, publicSubnets: {us-west-2a: subnet-0000001a}, ` +
		`morePrivateSubnets: {us-west-2a: [subnet-0000002a]}}}`
)

func managed(options string) []string {
	return sections(group("instanceTypes: [m7i.large], max: 4, " + options))
}

func selfManaged(options string) []string { return managed("selfManaged: true, " + options) }

func TestDisksThatEBSRefuses(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"cannot boot":       {managed("diskType: st1"), `nodeGroups.b.diskType: "st1"...gp3`},
		"io2 with no IOPS":  {managed("diskType: io2"), "nodeGroups.b.diskIops: is missing"},
		"IOPS of gp2":       {managed("diskType: gp2, diskIops: 3000"), "nodeGroups.b.diskIops: ...gp2"},
		"too few IOPS":      {managed("diskIops: 100"), "nodeGroups.b.diskIops: ...3000 to 80000"},
		"IOPS for the size": {managed("diskType: io1, diskIops: 2501"), "nodeGroups.b.diskIops: ...raise diskGiB to 51"},
		"throughput of io2": {
			managed("diskType: io2, diskIops: 3000, diskThroughputMiBps: 200"), "nodeGroups.b.diskThroughputMiBps: ...only for gp3",
		},
		"throughput for IOPS": {managed("diskThroughputMiBps: 751"), "nodeGroups.b.diskThroughputMiBps: ...raise diskIops to 3004"},
		"an alias":            {managed("diskKmsKeyArn: alias/disks"), "nodeGroups.b.diskKmsKeyArn: ...ARN"},
		"a blank key":         {managed("diskKmsKeyArn: "), "nodeGroups.b.diskKmsKeyArn: is empty"},
	}, false)
}

func TestRulesThatEC2Refuses(t *testing.T) {
	rule := func(text string) []string { return managed("allowFrom: {r: {" + text + "}}") }
	requireOneFault(t, map[string]faultCase{
		"no ports":       {rule("cidrs: [10.1.0.0/16]"), "nodeGroups.b.allowFrom.r.ports: is missing"},
		"no source":      {rule("ports: [22], cidrs: "), "nodeGroups.b.allowFrom.r: admits nobody"},
		"backwards":      {rule("ports: [90-80], cidrs: [10.1.0.0/16]"), "nodeGroups.b.allowFrom.r.ports[0]: ...lower port first"},
		"too high":       {rule("ports: [65536], cidrs: [10.1.0.0/16]"), "nodeGroups.b.allowFrom.r.ports[0]"},
		"ports of all":   {rule("protocol: all, ports: [22], cidrs: [10.1.0.0/16]"), "nodeGroups.b.allowFrom.r.ports: would not narrow"},
		"protocol":       {rule("protocol: ssh, cidrs: [10.1.0.0/16]"), "nodeGroups.b.allowFrom.r.protocol"},
		"an address":     {rule("ports: [22], cidrs: [10.1.0.1]"), "nodeGroups.b.allowFrom.r.cidrs[0]: .../32"},
		"a group's name": {managed("securityGroupIds: [bastion]"), "nodeGroups.b.securityGroupIds[0]: ...sg-"},
		"two keys":       {managed("keyName: ops, publicKey: " + ed25519Key), "nodeGroups.b.publicKey: ...one key pair"},
		"a cut key":      {managed("publicKey: " + ed25519Key[:40]), "nodeGroups.b.publicKey: is not one OpenSSH public key"},
		"six groups": {
			sections(cluster("securityGroupIds: [sg-00000001, sg-00000002, sg-00000003, sg-00000004, sg-00000005]")),
			"cluster.securityGroupIds: ...at most four",
		},
		"a log type": {sections(cluster("logTypes: [controller-manager]")), `cluster.logTypes[0]: ..."controllerManager"`},
	}, false)
}

func TestAPrivateKeyIsRefusedAndNotShown(t *testing.T) {
	_, faults := config.Load(synth.Project(t, edited(managed(`publicKey: "-----BEGIN OPENSSH PRIVATE KEY-----\nc2VjcmV0"`)...)))
	if err := faults.Err(); err == nil || !strings.Contains(err.Error(), "is a private key") || strings.Contains(err.Error(), "c2VjcmV0") {
		t.Errorf("got %v", err)
	}
}

func TestSettingsOfTheOtherKindOfGroup(t *testing.T) {
	const targets = `targetGroupArns: ["arn:aws:elasticloadbalancing:us-west-2:123456789012:targetgroup/web/0123456789abcdef"]`
	requireOneFault(t, map[string]faultCase{
		"a managed mix":       {managed("spot: true, onDemandBase: 1"), "nodeGroups.b.onDemandBase: ...all Spot or all on-demand"},
		"managed targets":     {managed(targets), "nodeGroups.b.targetGroupArns: ...self-managed"},
		"self-managed repair": {selfManaged("nodeRepair: true"), "nodeGroups.b.nodeRepair: ...managed groups only"},
		"self-managed own":    {selfManaged(theirs), "nodeGroups.b.launchTemplate: ...overrides"},
		"a mix with no Spot":  {selfManaged("onDemandPercent: 50"), "nodeGroups.b.onDemandPercent: ...`spot: true`"},
		"a base above max":    {selfManaged("spot: true, onDemandBase: 5"), "nodeGroups.b.onDemandBase: ...0 to 4"},
		"pools":               {selfManaged("spot: true, spotPools: 2"), "nodeGroups.b.spotPools: ...lowest-price"},
		"a price of nothing":  {selfManaged("spot: true, spotMaxPrice: 0"), "nodeGroups.b.spotMaxPrice: ...0.001"},
		"limits, no repair":   {managed("repairMaxParallel: 2"), "nodeGroups.b.repairMaxParallel: ...`nodeRepair: true`"},
		"a share above all":   {managed("nodeRepair: true, repairMaxUnhealthy: 101%"), "nodeGroups.b.repairMaxUnhealthy"},
		"a repair action": {
			managed("nodeRepair: true, repairOverrides: [{condition: a, reason: b, waitMinutes: 5, action: terminate}]"),
			"nodeGroups.b.repairOverrides[0].action: ...replace, reboot, none",
		},
		"an ignored key": {managed(theirs + ", diskGiB: 80"), "nodeGroups.b.diskGiB: would be ignored"},
		"$Latest":        {managed("launchTemplate: {id: lt-0123456789abcdef0, version: $Latest}"), "nodeGroups.b.launchTemplate.version"},
		"one name twice": {
			sections("nodeGroups: {a: {instanceTypes: m7i.large, min: 1, groupName: x}, b: {instanceTypes: m7i.large, min: 1, groupName: x}}"),
			"nodeGroups.b.groupName: ...nodeGroups.a",
		},
		"the cluster's tag": {managed("tags: {kubernetes.io/cluster/demo: owned}"), "nodeGroups.b.tags"},
	}, false)
}

func TestSubnetsThatCannotBeChosen(t *testing.T) {
	inWide := func(options string) []string { return append(managed(options), wideVpc) }
	requireOneFault(t, map[string]faultCase{
		"not listed":  {inWide("subnetIds: [subnet-0000009a]"), "nodeGroups.b.subnetIds[0]: ...network.existing"},
		"both kinds":  {inWide("subnetIds: [subnet-0000002a, subnet-0000001a]"), "nodeGroups.b.subnetIds[1]: ...one kind"},
		"other zones": {inWide("subnetIds: [subnet-0000002a], zones: [us-west-2b]"), "nodeGroups.b.zones: are not the zones"},
		"listed twice": {
			sections(strings.Replace(wideVpc, "0000002a", "0000000b", 1)), "network.existing.morePrivateSubnets.us-west-2a[0]: ...twice",
		},
		"no first subnet": {
			sections(strings.Replace(wideVpc, "morePrivateSubnets: {us-west-2a", "morePublicSubnets: {us-west-2b", 1)),
			"network.existing.morePublicSubnets.us-west-2b",
		},
		"none of the kind": {sections(cluster("subnets: controlPlane")), "cluster.subnets: ...does not have"},
		"nodes in them":    {managed("subnets: controlPlane"), "nodeGroups.b.subnets: ...private, public"},
		"no room": {
			sections("network: {cidr: 10.0.0.0/22, zones: [us-west-2a, us-west-2b, us-west-2c], controlPlaneSubnets: true}"),
			"network.controlPlaneSubnets: ...only 2 zones",
		},
	}, false)
}

func TestSubnetRangesThatEC2Refuses(t *testing.T) {
	ranges := func(text string) []string {
		return sections("network: {zones: [us-west-2a, us-west-2b], subnetCidrs: {" + text + "}}")
	}
	requireOneFault(t, map[string]faultCase{
		"outside":      {ranges("public: {us-west-2a: 10.1.0.0/24}"), "network.subnetCidrs.public.us-west-2a: ...inside 10.0.0.0/16"},
		"too small":    {ranges("public: {us-west-2a: 10.0.200.0/29}"), "network.subnetCidrs.public.us-west-2a: .../28"},
		"blank":        {ranges("public: {us-west-2a: }"), "network.subnetCidrs.public.us-west-2a: is missing"},
		"another zone": {ranges("public: {us-west-2c: 10.0.200.0/24}"), "network.subnetCidrs.public.us-west-2c"},
		"on a default": {
			ranges("public: {us-west-2a: 10.0.48.0/24}"),
			"network.subnetCidrs.public.us-west-2a: ...10.0.32.0/19, the private subnet in us-west-2b",
		},
		"no such kind": {ranges("controlPlane: {us-west-2a: 10.0.200.0/28}"), "network.subnetCidrs.controlPlane: ...controlPlaneSubnets: true"},
	}, false)
}
