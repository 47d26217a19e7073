//go:build engine

package terraform_test

import "testing"

func TestAPlatformsModuleIsJudgedWithWhatItReads(t *testing.T) {
	const platform = `name: own
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
modules: {own: {source: ./own, inputsFrom: {range: network.vpc_cidr}}}
`
	f := empty(t).write("drydock.yaml", platform).write("own/main.tf", `variable "range" {}
resource "aws_vpc" "twin" { cidr_block = var.range }
resource "aws_subnet" "stray" {
  vpc_id     = aws_vpc.twin.id
  cidr_block = "10.9.0.0/24"
}`)
	if found := f.check().Findings; len(found) != 1 || found[0].Rule != "subnet-misplaced" || found[0].File != "own/main.tf" || found[0].Line != 3 {
		t.Errorf("got %v", found)
	}
	f.write("drydock.yaml", platform+"waivers: [{rule: subnet-misplaced, path: module.own, reason: known}]")
	if report := f.check(); report.Err() != nil || len(report.UnusedWaivers) > 0 {
		t.Errorf("with a waiver: %+v", report)
	}
	f.write("drydock.yaml", platform).replace("drydock.yaml", "network: {", "network: {cidr: 10.9.0.0/16, ")
	expect(t, f.check())
}
