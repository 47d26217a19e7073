package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/synth"
)

// quiet has a right form of each setting that the test below spoils.
const quiet = `name: harbor
region: us-gov-west-1
network:
  zones: [us-gov-west-1a, us-gov-west-1b]
  endpoints: [secretsmanager]
cluster:
  version: "1.35"
  publicAccessCidrs: [198.51.100.0/24]
  access:
    oncall:
      principal: arn:aws-us-gov:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Oncall_00ff00ff00ff00ff
      policy: view
nodeGroups:
  steady:
    renamedFrom: first
    instanceTypes: [m7i.xlarge]
    os: bottlerocket
    min: 3
    maxUnavailable: 3
    userData: |
      # fewer than the type allows
      [settings.kubernetes]
      max-pods = 40
addons:
  kubeProxy:
    version: v1.35.3-eksbuild.18
  vpcCni:
    values:
      env:
        AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "false"
        WARM_IP_TARGET: "4"
  eks:
    cert-manager: {}
    adot: {}
  istio:
    mode: ambient
    inject: [store]
namespaces:
  store:
    labels:
      pod-security.kubernetes.io/enforce: restricted
identities:
  export:
    allow:
      - actions: [sqs:SendMessage]
        resources: ["arn:aws-us-gov:sqs:us-gov-west-1:111122223333:exports"]
`

func checkAsJSON(t *testing.T, yaml string, status int) []preflight.Finding {
	t.Helper()
	synth.Must(t, os.WriteFile("drydock.yaml", []byte(yaml), 0o644))
	var report preflight.Report
	synth.Must(t, json.Unmarshal([]byte(expect(t, "check --json", status)), &report))
	return report.Findings
}

func TestAFindingPointsToItsLineOfTheConfiguration(t *testing.T) {
	t.Chdir(t.TempDir())
	if findings := checkAsJSON(t, quiet, 0); len(findings) > 0 {
		t.Fatal(findings)
	}
	for _, c := range []struct{ right, wrong, rule, lineHas string }{
		{"[secretsmanager]", "[secretmanager]", "endpoint-service warning", ""},
		{"role/aws-reserved/sso.amazonaws.com/", "role/", "arn-unknown error", "principal:"},
		{"maxUnavailable: 3", "maxUnavailable: 4", "group-size error", ""},
		{"max-pods = 40", "max-pods = {value = 40}", "node-settings error", ""},
		{"v1.35.3-eksbuild.18", "v1.29.0-eksbuild.1", "addon-version error", ""},
		{"      env:\n", "      environment:\n", "addon-values warning", "environment:"},
		{`CFG: "false"`, `CFG: "true"`, "cni-custom-networking error", ""},
		{"    cert-manager: {}\n", "", "addon-prerequisite error", "adot:"},
		{"mode: ambient", "mode: sidecar", "pod-security error", "enforce: restricted"},
		{"arn:aws-us-gov:sqs", "arn:aws:sqs", "policy-statement error", ""},
		{"policy: view", "policy: viewer", "option error", ""},
		{"network:", "tags: {team: a&b}\nnetwork:", "option warning", "tags:"},
	} {
		yaml, status := strings.Replace(quiet, c.right, c.wrong, 1), 1
		if strings.HasSuffix(c.rule, "warning") {
			status = 0
		}
		if c.lineHas == "" {
			c.lineHas = c.wrong
		}
		findings := checkAsJSON(t, yaml, status)
		if len(findings) != 1 {
			t.Errorf("%s: %v", c.wrong, findings)
			continue
		}
		f := findings[0]
		if fmt.Sprint(f.Rule, " ", f.Severity) != c.rule || f.File != "drydock.yaml" || f.Remedy == "" || !strings.Contains(strings.Split(yaml, "\n")[f.Line-1], c.lineHas) {
			t.Errorf("%s: got %+v", c.wrong, f)
		}
	}
}

func TestSARIFHasTheMistakesOfOptionsAndOfPreflight(t *testing.T) {
	t.Chdir(t.TempDir())
	for wrong, rule := range map[string]string{"maxUnavailable: many": "option", "maxUnavailable: 4": "group-size"} {
		synth.Must(t, os.WriteFile("drydock.yaml", []byte(strings.Replace(quiet, "maxUnavailable: 3", wrong, 1)), 0o644))
		log, err := sarif.FromString(expect(t, "check --sarif", 1))
		synth.Must(t, err)
		synth.Must(t, log.Validate())
		result := log.Runs[0].Results[0]
		if place := result.Locations[0].PhysicalLocation; *result.RuleID != rule || *place.ArtifactLocation.URI != "drydock.yaml" || *place.Region.StartLine != 19 {
			t.Errorf("%s: %s at %s:%d", wrong, *result.RuleID, *place.ArtifactLocation.URI, *place.Region.StartLine)
		}
	}
}
