package evaluate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/internal/terraform/evaluate"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// changePlan changes a platform that exists: it keeps a subnet, adds two with their associations, and deletes a route.
const changePlan = `{
	"format_version": "1.2",
	"resource_changes": [
		{"address": "aws_vpc.a", "change": {"after": {"id": "vpc-1", "cidr_block": "10.0.0.0/16", "instance_tenancy": "default"}}},
		{"address": "aws_subnet.old", "change": {"after": {"id": "subnet-1", "vpc_id": "vpc-1"}}},
		{"address": "aws_route.gone", "change": {"before": {"id": "r-1"}, "after": null}},
		{"address": "aws_subnet.new[0]", "change": {"after": {}, "after_unknown": {"id": true}}},
		{"address": "aws_subnet.new[1]", "change": {"after": {}, "after_unknown": {"id": true}}},
		{"address": "aws_route_table_association.new[1]", "change": {"after": {}, "after_unknown": {"id": true, "subnet_id": true, "route_table_id": true}}},
		{"address": "aws_eks_node_group.a", "change": {"after": {}, "after_unknown": {"subnet_ids": true}}}],
	"configuration": {"root_module": {"resources": [
		{"address": "aws_vpc.a", "name": "a", "mode": "managed", "expressions": {"cidr_block": {"constant_value": "10.0.0.0/16"}}},
		{"address": "aws_subnet.old", "name": "old", "mode": "managed", "expressions": {"vpc_id": {"references": ["local.vpc"]}}},
		{"address": "aws_subnet.new", "name": "new", "mode": "managed"},
		{"address": "aws_route_table_association.new", "name": "new", "mode": "managed", "expressions": {
			"subnet_id": {"references": ["aws_subnet.new", "count.index"]}, "route_table_id": {"references": ["local.table"]}}},
		{"address": "aws_eks_node_group.a", "name": "a", "mode": "managed", "expressions": {"subnet_ids": {"references": ["aws_subnet.new"]}}}]}}}`

func TestAPlanAloneLinksByIdAndByReference(t *testing.T) {
	plan, saved := filepath.Join(t.TempDir(), "plan.json"), filepath.Join(t.TempDir(), "evaluation.json")
	// As PowerShell's redirection may write it.
	if err := os.WriteFile(plan, []byte("\uFEFF"+changePlan), 0o600); err != nil {
		t.Fatal(err)
	}
	result, err := evaluate.Plan(t.Context(), plan, "", evaluate.Options{})
	if err == nil {
		err = result.Save(saved)
	}
	if err != nil {
		t.Fatal(err)
	}
	model, err := tfmodel.Load(saved)
	if err != nil {
		t.Fatal(err)
	}
	at := model.Stacks[0].Block
	old, association := at("aws_subnet.old"), at("aws_route_table_association.new[1]")
	for claim, holds := range map[string]bool{
		"an id that exists leads to its resource": old.Link(old.Get("vpc_id"), "aws_vpc") == at("aws_vpc.a"),
		"count.index leads to the same instance":  association.Link(association.Get("subnet_id"), "aws_subnet") == at("aws_subnet.new[1]"),
		"a local could be anything":               association.Get("route_table_id").Unresolved(),
		"a splat may have been sliced":            at("aws_eks_node_group.a").Get("subnet_ids").Unresolved(),
		"what is deleted is gone":                 at("aws_route.gone") == nil,
		"what the provider added is left out":     at("aws_vpc.a").Get("instance_tenancy").Absent() && at("aws_vpc.a").Get("cidr_block").Is("10.0.0.0/16"),
	} {
		if !holds {
			t.Errorf("it is not so that %s", claim)
		}
	}
}
