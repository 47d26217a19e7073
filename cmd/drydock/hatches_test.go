package main

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const networkOnly = "name: own\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\n"

func TestConfigPrintsTheMergedFileAndThenItsMistakes(t *testing.T) {
	files := synth.Files{"base.yaml": networkOnly}
	expect(t, "config --config "+files.Project(t, "extends: base.yaml\nname: prod"), 0, "name: prod\nregion: us-west-2\n")
	expect(t, "config --config "+files.Project(t, "extends: base.yaml\nnetwork: {nat: double}"), failedStatus, "nat: double", "is not a valid choice")
}

func TestResourcesHelpsWithAnOverrideThatMatchesNothing(t *testing.T) {
	const astray = networkOnly + "overrides: {a: {path: network/netwrk, type: aws_vpc, patch: {instance_tenancy: dedicated}}}"
	t.Chdir(t.TempDir())
	if found := checkAsJSON(t, astray, failedStatus); len(found) != 1 || found[0].Option != "overrides.a.path" || found[0].Line != 4 {
		t.Errorf("got %+v", found)
	}
	file := synth.Project(t, astray)
	if listed := expect(t, "resources network/network/vpc --config "+file, 0, "network/network/vpc  aws_vpc"); strings.Contains(listed, "aws_subnet") {
		t.Error(listed)
	}
	expect(t, "resources nodes --config "+file, failedStatus, "no resource is at nodes")
}
