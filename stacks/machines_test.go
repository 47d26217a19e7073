package stacks_test

import (
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestGroupsOutlastAFailedLaunch(t *testing.T) {
	nomad := synth.Example(t, regional).Stack("nomad")
	for _, kind := range []string{"servers", "clients"} {
		nomad.Expect("aws_autoscaling_group.nomad_"+kind+"_*", map[string]string{"ignore_failed_scaling_activities": "true"})
	}
}

func TestANewNodeComesBeforeTheOldGoesIfThereIsRoom(t *testing.T) {
	nodes := synth.Platform(t, `
name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35", publicAccessCidrs: [192.0.2.0/24]}
nodeGroups:
  lone: {selfManaged: true, instanceTypes: [m7i.large], min: 1, max: 1}
  wide: {selfManaged: true, instanceTypes: [m7i.large], min: 1, max: 200}
  reserved: {selfManaged: true, instanceTypes: [m7i.large], min: 4, max: 4, zones: [us-west-2a], capacityReservationId: cr-0123456789abcdef0}
`).Stack("nodes")
	for group, want := range map[string][2]string{"lone": {"100", "200"}, "wide": {"100", "101"}, "reserved": {"75", "null"}} {
		nodes.Expect("aws_autoscaling_group.self-managed_"+group+"_*", map[string]string{
			"instance_refresh.preferences.min_healthy_percentage": want[0], "instance_refresh.preferences.max_healthy_percentage": want[1],
		})
	}
}

func TestTheEfsPluginHasRoomForHeavyWrites(t *testing.T) {
	for option, want := range map[string]string{"": "2048", "pluginMemoryMiB: 6000,": "6000"} {
		nomad := synth.Platform(t, "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a]}\nnomad: {efs: {"+option+" volumes: {data: {}}}}").Stack("nomad")
		requireContains(t, nomad.One("local.*setup-script*").Text(), "memory_hard_limit = "+want+"\n")
	}
}
