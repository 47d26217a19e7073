package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/terraform/tfstate"
	"github.com/drydock/drydock/test/synth"
)

func TestCostPolicyAndWorkflowsNeedNoAccount(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "cost --json", 1, `"error": `)
	expect(t, "init eks --name demo --region eu-west-1 --json", 0, `"drydock.yaml"`)
	expect(t, "cost", 0, "control plane", "prices of us-east-1", "eu-west-1 may differ")
	if plan := expect(t, "policy --plan", 0, "eks:DescribeCluster"); strings.Contains(plan, "eks:CreateCluster") || !json.Valid([]byte(plan)) {
		t.Errorf("got %s", plan)
	}
	expect(t, "policy --out policies", 0, "policies/policy-2.json")
	expect(t, "policy --out policies", 1, "is not empty")
	expect(t, "rehearse --policy nowhere", 1, "no folder of .json files")

	expect(t, "init --ci gitlab", 1, "write github")
	expect(t, "init --branch next", 2, "go with --ci")
	synth.Must(t, exec.Command("git", "init").Run())
	expect(t, "init --ci github", 1, "keeps no local state")
	addToConfig(t, "state: {s3: {bucket: states}}\n")
	expect(t, "init --ci github", 1, "set `account`")
	addToConfig(t, "account: \"123456789012\"\n")
	expect(t, "init --ci github --branch a*", 1, "not a plain name")
	expect(t, "init --ci github", 0, "drydock-demo-plan.yaml", "drydock-demo-deploy.yaml")
	expect(t, "init --ci github", 1, "overwrites nothing")
}

func TestAWrongPlanOrCommandLineTouchesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "init eks", 0)
	expect(t, "deploy --plan absent.json", 1, "cannot read the plan")
	expect(t, "deploy --plan=", 1, "cannot read the plan")
	expect(t, "deploy nodes --plan absent.json", 2, "every stack")
	expect(t, "terraform nodes state list", 2, "then write --")
	expect(t, "plan --json --markdown", 2)
	expect(t, "verify --timeout 1h", 1, "from 1s to 10m")
	synth.Must(t, os.WriteFile("drydock.yaml", []byte("name: demo\nregoin: us-west-2\n"), 0o600))
	if comment := expect(t, "plan --markdown", 1); !strings.Contains(comment, "### Findings") || !strings.Contains(comment, `did you mean "region"`) {
		t.Errorf("got %s", comment)
	}
}

func TestASensitiveOutputIsShownOnlyByName(t *testing.T) {
	state, err := tfstate.Parse([]byte(`{"outputs": {"password": {"value": "SECRET", "sensitive": true}, "ports": {"value": [1, 2]}}}`))
	synth.Must(t, err)
	for names, want := range map[string]string{
		"": "db.password = (sensitive)\ndb.ports = [1,2]\n", "db": "password = (sensitive)\nports = [1,2]\n", "db password": "SECRET\n",
		"web": `there is no deployed stack "web"; choose from db`, "db port": `there is no output "port"; choose from password, ports`,
	} {
		chosen, err := chooseOutputs(map[string]tfstate.State{"db": state}, strings.Fields(names))
		got := errorText(err)
		if err == nil {
			got = chosen.String()
		}
		if got != want {
			t.Errorf("%q gives %q", names, got)
		}
	}
}
