package tfmodel

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/outdir"
)

func load(t *testing.T, stacks map[string]outdir.Stack) *Model {
	t.Helper()
	model, err := Load(outdir.Write(t, stacks))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func loadStack(t *testing.T, json string) *Stack {
	t.Helper()
	return load(t, map[string]outdir.Stack{"main": {JSON: json}}).Stacks[0]
}

func TestAFolderThatCannotBeReadIsExplained(t *testing.T) {
	for want, dir := range map[string]string{
		"holds no manifest.json":     t.TempDir(),
		"lists no stack":             outdir.Write(t, nil),
		"cannot read the stack main": outdir.Write(t, map[string]outdir.Stack{"main": {JSON: `resource "a" "b" {}`}}),
	} {
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRemoteStateLeadsToTheStackThatWritesIt(t *testing.T) {
	model := load(t, map[string]outdir.Stack{
		"a": {JSON: `{
			"terraform": {"backend": {"s3": {"bucket": "state", "key": "a"}}},
			"resource": {"aws_vpc": {"main": {}}},
			"output": {"vpc": {"value": "${aws_vpc.main.id}"}}}`},
		"b": {JSON: `{
			"data": {"terraform_remote_state": {
				"ours": {"backend": "s3", "config": {"bucket": "state", "key": "a"}},
				"theirs": {"backend": "s3", "config": {"bucket": "other", "key": "a"}}}},
			"resource": {"aws_subnet": {
				"ours": {"vpc_id": "${data.terraform_remote_state.ours.outputs.vpc}"},
				"theirs": {"vpc_id": "${data.terraform_remote_state.theirs.outputs.vpc}"}}}}`},
		"c": {JSON: `{}`, Dependencies: []string{"b"}},
	})
	a, b, c := model.Stacks[0], model.Stacks[1], model.Stacks[2]
	vpc, ours, theirs := a.Block("aws_vpc.main"), b.Block("aws_subnet.ours"), b.Block("aws_subnet.theirs")
	if got := ours.Link(ours.Get("vpc_id"), "aws_vpc"); got != vpc {
		t.Errorf("our state leads to %v", got)
	}
	if got := theirs.Link(theirs.Get("vpc_id"), "aws_vpc"); got != nil {
		t.Errorf("another bucket's state leads to %v", got)
	}
	if !ours.Waits(vpc) || !c.Follows(a) || a.Follows(b) {
		t.Error("the stacks are not in the order a, b, c")
	}
}

func TestWaits(t *testing.T) {
	stack := loadStack(t, `{
		"locals": {"id": "${x.first.id}"},
		"provider": {"helm": [{"host": "${x.first.host}"}]},
		"resource": {
			"helm_release": {"by_provider": {}},
			"x": {
				"first": {},
				"by_reference": {"nested": [{"text": "in ${x.first.id}"}]},
				"by_local": {"id": "${local.id}"},
				"by_depends_on": {"depends_on": ["x.first"]},
				"by_trigger": {"lifecycle": {"replace_triggered_by": ["x.first.id"]}},
				"by_another": {"depends_on": ["x.by_local"]},
				"escaped": {"text": "$${x.first.id}"},
				"plain": {"text": "x.first"}}}}`)
	for _, block := range stack.Resources() {
		if got, want := block.Waits(stack.Block("x.first")), strings.HasPrefix(block.Name, "by_"); got != want {
			t.Errorf("%s waits: %t, want %t", block, got, want)
		}
	}
}

func TestAttachedKnowsWhenMoreCouldExist(t *testing.T) {
	for name, c := range map[string]struct {
		role, more string
		attached   int
		complete   bool
	}{
		"by reference":     {role: "${aws_iam_role.r.id}", attached: 1, complete: true},
		"by name":          {role: "ours", attached: 1, complete: true},
		"to another":       {role: "theirs", complete: true},
		"by a variable":    {role: "${var.role}"},
		"imported":         {role: "ours", attached: 1, more: `, "import": [{"to": "aws_iam_role.r", "id": "ours"}]`},
		"used by a module": {role: "ours", attached: 1, more: `, "module": {"m": {"role": "${aws_iam_role.r.arn}"}}`},
	} {
		stack := loadStack(t, `{"resource": {
			"aws_iam_role": {"r": {"name": "ours"}},
			"aws_iam_role_policy": {"p": {"role": "`+c.role+`"}, "off": {"count": 0, "role": "ours"}}}`+c.more+`}`)
		attached, complete := stack.Block("aws_iam_role.r").Attached("aws_iam_role_policy", "role")
		if len(attached) != c.attached || complete != c.complete {
			t.Errorf("%s: got %v and %t, want %d and %t", name, attached, complete, c.attached, c.complete)
		}
	}
}

func TestANameLinksOnlyWithinItsRegion(t *testing.T) {
	stack := loadStack(t, `{
		"provider": {"aws": [{"region": "us-west-2"}, {"alias": "east", "region": "us-east-1"}]},
		"resource": {
			"aws_eks_cluster": {"west": {"name": "demo"}, "east": {"name": "demo", "provider": "aws.east"}},
			"aws_eks_addon": {"west": {"cluster_name": "demo"}, "east": {"cluster_name": "demo", "provider": "aws.east"}}}}`)
	for _, addon := range stack.model.Of("aws_eks_addon") {
		if got := addon.Link(addon.Get("cluster_name"), "aws_eks_cluster"); got != stack.Block("aws_eks_cluster."+addon.Name) {
			t.Errorf("%s links to %v", addon, got)
		}
	}
}

func TestMovedAndRemovedBlocks(t *testing.T) {
	stack := loadStack(t, `{
		"moved": [{"from": "x.old", "to": "${x.new}"}],
		"removed": [{"from": "x.kept", "lifecycle": {"destroy": false}}, {"from": "x.gone", "lifecycle": {"destroy": true}}]}`)
	if got := stack.Moves()["x.old"]; got != "x.new" {
		t.Errorf("x.old moves to %q", got)
	}
	if !stack.Forgets("x.kept") || stack.Forgets("x.gone") {
		t.Error("only x.kept is forgotten")
	}
}
