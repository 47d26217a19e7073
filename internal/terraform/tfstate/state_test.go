package tfstate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

const sample = `{"version": 4, "outputs": {"endpoint": {"value": "https://api.example", "type": "string"}, "zones": {"value": ["a"]}}, "resources": [
	{"mode": "data", "type": "aws_region", "name": "here", "instances": [{"attributes": {}}]},
	{"module": "module.theirs", "mode": "managed", "type": "aws_vpc", "name": "theirs", "instances": [{"attributes": {}}]},
	{"mode": "managed", "type": "aws_vpc", "name": "none", "instances": []},
	{"mode": "managed", "type": "aws_subnet", "name": "each", "instances": [
		{"index_key": "a", "attributes": {"id": "[a]", "size": 2, "on": false, "unset": null, "tags": {}, "list": []}, "dependencies": ["aws_vpc.main"]},
		{"index_key": "b", "attributes": {"id": "b"}}]}]}`

func TestParse(t *testing.T) {
	state, err := tfstate.Parse([]byte(sample))
	if err != nil || len(state.Resources) != 2 || len(state.Data) != 1 || !state.Has("aws_subnet.each") || len(state.Of("aws_vpc")) != 0 {
		t.Fatalf("got %+v, %v", state, err)
	}
	if state.Output("endpoint") != "https://api.example" || state.Output("zones") != "" || !slices.Equal(state.Resources[0].Dependencies, []string{"aws_vpc.main"}) {
		t.Errorf("got %+v", state)
	}
	for attribute, want := range map[string]string{"id": "[a]", "size": "2", "on": "false", "unset": "", "tags": "", "list": "", "missing": ""} {
		if got := state.Resources[0].Text(attribute); got != want {
			t.Errorf("%s is %q, not %q", attribute, got, want)
		}
	}
}

func TestWhatCountsAsDeployed(t *testing.T) {
	for text, want := range map[string][2]bool{
		" \n": {},
		`{"version": 4, "resources": [{"mode": "data", "type": "aws_region", "name": "r", "instances": [{}]}]}`: {},
		`{"version": 4, "outputs": {"id": {"value": "x"}}}`:                                                     {true, false},
		sample: {true, true},
	} {
		if state, err := tfstate.Parse([]byte(text)); err != nil || [2]bool{state.Deployed(), state.Holds()} != want {
			t.Errorf("%s: deployed %v, holds %v, %v", text, state.Deployed(), state.Holds(), err)
		}
	}
}

func TestUnreadableStateIsNotTakenForEmpty(t *testing.T) {
	for text, want := range map[string]string{sample[:200]: "cut short", "\x00\x00": "damaged", `{"encrypted_data": "AAAA"}`: "encrypted"} {
		if _, err := tfstate.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
