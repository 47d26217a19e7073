package guard_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

const losesMachines = "refused nodeGroups.general: would lose its machines before those of nodeGroups.next are ready"

var renamedGroup = with(nodes, "general", "next")

func TestAGroupGoesOnlyAfterItsSuccessorIsReady(t *testing.T) {
	p := pretend.Deployed(t, nodes)
	try(t, p, quiet("the roster orders them", renamedGroup))
	p.Rewrite("nodes", func(address string, _ map[string]any) bool { return address != "terraform_data.roster" })
	try(t, p,
		finds("deployed with no roster", renamedGroup, losesMachines),
		quiet("renamedFrom", with(nodes, "general: {", "next: {renamedFrom: general, ")),
		quiet("one added", with(nodes, "{general:", "{next: {instanceTypes: [m7i.large], min: 1}, general:")),
	)
	byAwsAuth := with(nodes, `"1.35"`, `"1.35", nodeAuth: awsAuth`)
	try(t, pretend.Deployed(t, byAwsAuth), finds("aws-auth drops the old row", with(byAwsAuth, "general", "next"), losesMachines))
}

var autoscaled = with(nodes, "min: 2", "min: 2, max: 9") + "addons: {clusterAutoscaler: {}}\n"

func TestASuccessorStartsAtTheSizeReached(t *testing.T) {
	p := pretend.Deployed(t, autoscaled)
	p.Account.Sizes["nodeGroups.general"] = 6
	for after, want := range map[string]map[string]int{
		with(autoscaled, "[m7i.large]", "[m7i.large, m6i.large]"):                                      {"nodes/managed/general/group": 6},
		with(autoscaled, "general", "next", "max: 9", "max: 4"):                                        {"nodes/managed/next/group": 4},
		with(autoscaled, "min: 2", "selfManaged: true, min: 7"):                                        {"nodes/self-managed/general/group": 7},
		with(autoscaled, "{general:", "{next: {instanceTypes: [m7i.large], min: 1, max: 3}, general:"): {"nodes/managed/general/group": 6},
		nodes: {},
	} {
		verdict, err := p.Edit(after).Guard().Verdict(t.Context(), "nodes")
		if synth.Must(t, err); verdict.Refusal != "" || !maps.Equal(verdict.Sizes, want) {
			t.Errorf("the verdict is %+v, and should have the sizes %v, on\n%s", verdict, want, after)
		}
		for path := range want {
			if !strings.Contains(string(p.Read("cdktf.out/stacks/nodes/cdk.tf.json")), `sizes[\"`+path+`\"]`) {
				t.Errorf("no group reads the size of %s", path)
			}
		}
	}
	p.Account.Denied = errors.New("AccessDenied")
	requireError(t, errorOf(p.Edit(autoscaled).Guard().Verdict(t.Context(), "nodes")), "cannot read the size", "AccessDenied")
}

func TestAGrownGroupHasOneSuccessor(t *testing.T) {
	split := with(autoscaled, "{general:", "{fixed: {instanceTypes: [m7i.large], min: 1, max: 1}, next:")
	p := pretend.Deployed(t, autoscaled)
	p.Account.Sizes["nodeGroups.general"] = 2
	try(t, p, quiet("at its minimum", split))
	p.Account.Sizes["nodeGroups.general"] = 6
	try(t, p, finds("grown", split, "refused nodeGroups.general: has grown to 6 machines"))
}

func TestAnExactNameIsNotTakenOver(t *testing.T) {
	named := with(nodes, "min: 2", "min: 2, groupName: web")
	try(t, pretend.Deployed(t, named),
		finds("by a new entry", with(named, "general", "next"), "refused nodeGroups.next: has the name web of nodeGroups.general"),
		quiet("with another name", with(named, "general", "next", "web", "web-2")),
		quiet("renamedFrom", with(named, "general: {", "next: {renamedFrom: general, ")),
	)
}
