package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// checkHyperPod looks inside the template, since Terraform shows all of these as one harmless update.
func (v *review) checkHyperPod(context.Context) error {
	for _, r := range v.State.Of("aws_cloudformation_stack") {
		var before, after hyperpod.Template
		if json.Unmarshal([]byte(r.Text("template_body")), &before) != nil || before.Resources.Cluster.Type != "AWS::SageMaker::Cluster" {
			continue
		}
		const kind = "HyperPod cluster"
		template := v.block(r).Get("template_body")
		wanted := v.platform.resolve(template)
		switch replacing := hyperpod.Replacing(r.Text("template_body"), wanted); {
		case v.deletes(r):
			v.lose(loss{resource: r, kind: kind, problem: "would delete the HyperPod cluster, with its nodes and their disks", instead: "put its section back"})
		case json.Unmarshal([]byte(wanted), &after) != nil:
		case len(replacing) > 0 && !template.HasUnevaluated():
			problem := "would replace the HyperPod cluster, with its nodes and their disks, for a change of " + strings.Join(replacing, ", ")
			v.lose(loss{resource: r, kind: kind, problem: problem, instead: "undo that change"})
		default:
			v.checkInstanceGroups(r, before.Resources.Cluster.Properties.InstanceGroups, after.Resources.Cluster.Properties.InstanceGroups)
		}
	}
	return nil
}

func (v *review) checkInstanceGroups(r tfstate.Resource, before, after []hyperpod.InstanceGroup) {
	for _, old := range before {
		name := old.InstanceGroupName
		entry := "hyperpod.instanceGroups." + name
		switch i := slices.IndexFunc(after, func(g hyperpod.InstanceGroup) bool { return g.InstanceGroupName == name }); {
		case i < 0 && old.InstanceCount > 0:
			v.lose(loss{
				resource: r, entry: entry, kind: "nodes of " + name,
				problem: fmt.Sprintf("would delete the group's %d nodes, and what is on their disks", old.InstanceCount),
				instead: fmt.Sprintf("put it back, or give the renamed entry `renamedFrom: %s`", name),
			})
		case i >= 0 && (after[i].InstanceType != old.InstanceType || after[i].ThreadsPerCore != old.ThreadsPerCore ||
			!reflect.DeepEqual(after[i].OverrideVpcConfig, old.OverrideVpcConfig)):
			v.findings = append(v.findings, Finding{
				Stack: v.Name, Place: entry, Address: r.Address(), Problem: "cannot change its type, threads or zone, which SageMaker fixes for a group's life",
				Remedy: "Undo that, and add a group under a new name beside it.",
			})
		case i >= 0 && after[i].IsSpot() != old.IsSpot():
			v.findings = append(v.findings, Finding{
				Stack: v.Name, Place: entry, Address: r.Address(), Problem: "cannot change `spot`, which SageMaker fixes for a group's life",
				Remedy: "Undo that, and add a group under a new name beside it.",
			})
		case i >= 0 && after[i].Key() != old.Key():
			v.findings = append(v.findings, Finding{
				Stack: v.Name, Place: entry, Address: r.Address(),
				Problem: "cannot change the key of its disks, which SageMaker fixes for a group's life",
				Remedy:  "Undo the change of kmsKeyArn, or replace the group by one under a new name.",
			})
		}
	}
}
