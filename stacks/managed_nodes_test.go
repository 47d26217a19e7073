package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/test/synth"
)

const smallCluster = `
name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35", publicAccessCidrs: [192.0.2.0/24]}
`

func TestManagedGroupsCanBeUpdated(t *testing.T) {
	nodes := synth.Platform(t, smallCluster+`nodeGroups:
  plain: {instanceTypes: [m7i.large], min: 1}
  wide: {instanceTypes: [m7i.large], min: 1, max: 50, maxUnavailable: 4}
  own: {instanceTypes: [m7i.large], min: 1, imageId: ami-0123456789abcdef0}
  reserved: {instanceTypes: [m7i.large], min: 4, zones: [us-west-2a], capacityReservationId: cr-0123456789abcdef0}
`).Stack("nodes")
	for group, want := range map[string]map[string]string{
		"plain":    {"update_config.update_strategy": "null", "timeouts.update": "76m"},
		"wide":     {"timeouts.update": "268m"},
		"own":      {"ami_type": "CUSTOM", "release_version": "null", "version": "null"},
		"reserved": {"update_config.update_strategy": "MINIMAL"},
	} {
		nodes.Expect("aws_eks_node_group.managed_"+group+"_*", want)
	}
	nodes.Expect("terraform_data.managed_plain_image_*", map[string]string{
		"lifecycle.replace_triggered_by.0": nodes.One("aws_launch_template.managed_plain_*").Address + ".latest_version",
	})
}

func TestAManagedGroupsLabelKeyCountsItsPrefix(t *testing.T) {
	for length, refused := range map[int]bool{63: false, 64: true} {
		const prefix = "example.com/"
		options := constructs.NodeGroupOptions{Labels: map[string]string{prefix + strings.Repeat("k", length-len(prefix)): "v"}}
		if err := options.ValidateManaged().Err(); (err != nil) != refused {
			t.Errorf("a key of %d characters gives %v", length, err)
		}
	}
}
