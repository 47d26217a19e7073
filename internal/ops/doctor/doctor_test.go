package doctor_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/doctor"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/test/synth"
)

// smallAccount answers as a new account in us-east-1 might. It fails the test on any call that is not a read.
func smallAccount(t *testing.T) http.HandlerFunc {
	ec2 := map[string]string{
		"DescribeAvailabilityZones": `<availabilityZoneInfo><item><zoneName>us-east-1a</zoneName><zoneId>use1-az1</zoneId></item>
			<item><zoneName>us-east-1e</zoneName><zoneId>use1-az3</zoneId></item></availabilityZoneInfo>`,
		"DescribeInstanceTypeOfferings": `<instanceTypeOfferingSet><item><instanceType>m7i.large</instanceType><location>us-east-1a</location></item></instanceTypeOfferingSet>`,
		"DescribeKeyPairs":              `<keySet><item><keyName>other</keyName></item></keySet>`,
		"GetCallerIdentity":             `<GetCallerIdentityResult><Account>111111111111</Account><Arn>arn:aws:iam::111111111111:user/me</Arn></GetCallerIdentityResult>`,
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ QuotaCode, NextToken string }
		_, operation, isQuota := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
		if isQuota {
			synth.Must(t, json.NewDecoder(r.Body).Decode(&asked))
		}
		switch {
		case asked.QuotaCode == "L-0263D0A3":
			http.Error(w, `{"__type": "AccessDeniedException"}`, http.StatusForbidden)
		case operation == "GetServiceQuota" && asked.QuotaCode == "L-34B43A08":
			http.Error(w, `{"__type": "NoSuchResourceException"}`, http.StatusBadRequest)
		case operation == "GetServiceQuota", operation == "GetAWSDefaultServiceQuota":
			fmt.Fprint(w, `{"Quota": {"Value": 5}}`)
		case operation == "ListServiceQuotas" && asked.NextToken == "":
			fmt.Fprint(w, `{"Quotas": [], "NextToken": "more"}`)
		case operation == "ListServiceQuotas":
			fmt.Fprint(w, `{"Quotas": [{"QuotaName": "ml.g5.8xlarge for cluster usage", "QuotaCode": "L-1", "Value": 0}]}`)
		case operation == "ListAWSDefaultServiceQuotas":
			fmt.Fprint(w, `{"Quotas": [{"QuotaName": "ml.g5.2xlarge for cluster usage", "QuotaCode": "L-2", "Value": 0}]}`)
		case r.URL.Path == "/addons/supported-versions":
			fmt.Fprint(w, `{"addons": [{"addonVersions": [{"addonVersion": "v1.0.0-eksbuild.1"}]}]}`)
		case r.Method == http.MethodHead:
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
			w.WriteHeader(http.StatusMovedPermanently)
		case ec2[r.FormValue("Action")] != "":
			fmt.Fprintf(w, "<Response>%s</Response>", ec2[r.FormValue("Action")])
		default:
			t.Errorf("unexpected call: %s %s %s", r.Method, r.URL, r.FormValue("Action"))
		}
	}
}

func TestItNamesWhatOnlyTheAccountKnows(t *testing.T) {
	platform, faults := config.Load(synth.Project(t, `
name: demo
region: us-east-1
account: "222222222222"
state: {s3: {bucket: example-state}}
network: {zones: [us-east-1a, us-east-1e, us-east-1z]}
cluster: {version: "1.35"}
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 2, max: 4, keyName: ops}
  mixed: {instanceTypes: [m7i.large, m6i.large], zones: [us-east-1a], spot: true, min: 1}
  gpu: {instanceTypes: [g6.2xlarge], zones: [us-east-1a], min: 1}
  large: {instanceTypes: [p5.48xlarge], zones: [us-east-1a], spot: true, max: 1}
  steady: {instanceTypes: [p5.48xlarge], zones: [us-east-1a], max: 1}
hyperpod: {instanceGroups: {a: {instanceType: ml.g5.8xlarge}, b: {instanceType: ml.p5.48xlarge}, c: {instanceType: ml.g5.2xlarge, count: 4}}}
`))
	synth.Must(t, faults.Err())
	report, out := examine(t, smallAccount(t), platform)
	for _, want := range []string{
		"error    identity: arn:aws:iam::111111111111:user/me is not in account 222222222222",
		"ok       zone us-east-1a: us-east-1a (use1-az1)",
		"error    zone us-east-1e: in this account it is use1-az3",
		"error    zone us-east-1z: the account has no such zone",
		"error    nodeGroups.general: AWS offers no m7i.large in us-east-1e;",
		"warning  nodeGroups.mixed: AWS offers no m6i.large in us-east-1a;",
		"skipped  quota of Elastic IP addresses: AWS answered AccessDeniedException",
		"error    quota of vCPUs of On-Demand G and VT instances: it is 5, and the platform starts with 8; ask Service Quotas to raise L-DB2E81BA",
		"warning  quota of vCPUs of On-Demand standard instances: it is 5, and the platform may grow to 8",
		"ok       quota of vCPUs of Spot standard instances: it is 5, and the platform takes up to 2",
		"error    quota of ml.g5.8xlarge for cluster usage: it is 0",
		"warning  quota of ml.p5.48xlarge for cluster usage: us-east-1 lists none",
		"error    quota of ml.g5.2xlarge for cluster usage: it is 0, and the platform starts with 4; ask Service Quotas to raise L-2 ",
		"error    quota of nodes in one HyperPod cluster: it is 5, and the platform starts with 6; ask Service Quotas to raise L-2CE978FC",
		"error    quota of nodes in all HyperPod clusters: it is 5, and the platform starts with 6; ask Service Quotas to raise L-3308CCC7",
		"error    quota of GB on a HyperPod node's disk: it is 5, and the platform starts with 500; ask Service Quotas to raise L-E13DF72A",
		"warning  hyperpod.instanceGroups.a: AWS offers no g5.8xlarge in us-east-1a;",
		"warning  quota of vCPUs of Spot P5 instances: it is 5, and the platform may grow to 192; ask Service Quotas to raise L-C4BD4855",
		"warning  quota of vCPUs of On-Demand P instances: it is 5, and the platform may grow to 192; ask Service Quotas to raise L-417A185B",
		"error    key pair ops: is not in us-east-1",
		"error    state bucket example-state: is not in us-east-1; set state.s3.region to eu-west-1",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("missing %q", want)
		}
	}
	if report.Failures != 15 || t.Failed() {
		t.Errorf("%d failures:\n%s", report.Failures, out)
	}
}

func TestABareMachine(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("DRYDOCK_TOOLS", t.TempDir())
	var out strings.Builder
	report := doctor.Report{Out: &out}
	if report.Machine(t.Context()); report.Failures != 3 || !strings.Contains(out.String(), "install version 2 of the AWS CLI") {
		t.Errorf("got:\n%s", out.String())
	}
}

// examine has doctor ask an account in us-east-1 about a platform, and returns what it prints.
func examine(t *testing.T, account http.Handler, platform *config.Platform) (*doctor.Report, string) {
	server := httptest.NewServer(account)
	defer server.Close()
	var out strings.Builder
	report := &doctor.Report{Out: &out}
	report.Account(t.Context(), awsclient.Local(server.URL, "us-east-1"), platform)
	return report, out.String()
}
