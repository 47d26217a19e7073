//go:build rehearsal

package rehearsal_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/drydock/drydock/internal/emulator/gateway/rights"
)

func TestBootstrapMovesLocalStateAndKeepsTheOldCopy(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tofu", smallCluster)
	bootstrap := func() string { return succeeds(t, p.run(binary, "bootstrap")) }
	contains(t, fails(t, p.run(binary, "bootstrap")), "s3: {bucket: drydock-123456789012-us-west-2}")
	succeeds(t, p.drydock("deploy", "network"))
	local := filepath.Join(p.dir, ".state", "team", "us-west-2", "network.tfstate")
	before := answered(os.ReadFile(local))

	answered(p.AWS.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("theirs")}, func(o *s3.Options) { o.Region = "us-east-1" }))
	p.try("network:", "state: {s3: {bucket: theirs, region: us-east-1}}\nnetwork:")
	contains(t, fails(t, p.run(binary, "bootstrap")), "left as it is", "keeps old versions", "blocks all public access")

	p.edit("network:", "state: {s3: {bucket: moved, keyPrefix: teams}}\nnetwork:")
	contains(t, bootstrap(), "Moved a state to s3://moved/teams/team/us-west-2/network.tfstate")
	copies := answered(filepath.Glob(local + ".moved-*"))
	if len(copies) != 1 || string(answered(os.ReadFile(copies[0]))) != string(before) {
		t.Fatalf("the old copies are %v", copies)
	}
	contains(t, succeeds(t, p.plan()), "network: no changes")
	contains(t, bootstrap(), "nothing had to change")

	must(t, os.WriteFile(local, []byte(`{"lineage": "another", "serial": 1, "outputs": {"vpc_id": {"value": "vpc-1"}}}`), 0o600))
	contains(t, fails(t, p.run(binary, "bootstrap")), "no state was moved", "is another state")
	contains(t, succeeds(t, p.run(binary, "terraform", "network", "--", "state", "list")), "aws_vpc.")
}

func TestGitHubsRolesTrustOnlyTheirJobs(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", teamsPlatform)
	p.exits(0, "bootstrap", "--github", "acme/old")
	contains(t, p.edit("ebsCsi: {}", "karpenter: {}").exits(0, "bootstrap", "--github", "acme/platform"), "Changed whom the role", "up to date")

	const issuer = "token.actions.githubusercontent.com"
	for _, c := range []struct{ repository, subject, ref, gets string }{
		{"acme/platform", "acme/platform:pull_request", "refs/pull/7/merge", "plan"},
		{"acme/platform", "acme@1/platform@2:ref:refs/heads/main", "refs/heads/main", "plan"},
		{"acme/platform", "acme/platform:environment:team", "refs/heads/main", "deploy"},
		{"acme/platform", "acme@1/platform@2:environment:team", "refs/heads/main", "deploy"},
		{"acme/platform", "acme/platform:environment:team", "refs/pull/7/merge", ""},
		{"acme/platform", "acme/platform:ref:refs/heads/mine", "refs/heads/mine", ""},
		{"acme/old", "acme/old:environment:team", "refs/heads/main", ""},
		{"acme/other", "acme@1/other@3:ref:refs/heads/a/platform@2:pull_request", "refs/heads/main", ""},
	} {
		job := rights.Principal{Federated: "arn:aws:iam::123456789012:oidc-provider/" + issuer, Context: rights.Context{
			issuer + ":aud": {"sts.amazonaws.com"}, issuer + ":repository": {c.repository}, issuer + ":sub": {"repo:" + c.subject}, issuer + ":ref": {c.ref},
		}}
		for _, purpose := range []string{"plan", "deploy"} {
			role := answered(rights.Read(t.Context(), p.AWS.IAM, p.Gateway.Unjudged, teamsRoles+purpose))
			if err := role.CheckTrust(job, "sts:AssumeRoleWithWebIdentity"); (err == nil) != (purpose == c.gets) {
				t.Errorf("for %s on %s, the role that %ss gives %v", c.subject, c.ref, purpose, err)
			}
			if err := role.Check("", rights.Request{Action: "sqs:CreateQueue", Resource: "*"}); (err == nil) != (purpose == "deploy") {
				t.Errorf("for a queue, the role that %ss gives %v", purpose, err)
			}
		}
	}
}

func TestEachCommandPrintsOnlyJSONWhenAsked(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tofu", smallCluster+"state: {s3: {bucket: scripted}}\n")
	for _, c := range []struct {
		line, key string
		status    int
	}{
		{"output", "error", 1}, {"bootstrap", "changes", 0}, {"status", "settled", 4}, {"plan --out plan.json", "cost", 0},
		{"deploy --plan plan.json", "applied", 4}, {"verify", "error", 1}, {"deploy --auto-approve", "applied", 0}, {"verify", "passed", 0},
		{"output", "cluster", 0}, {"kubeconfig", "file", 0}, {"terraform network -- output", "vpc_id", 0}, {"cost --live", "unpriced", 0},
	} {
		cmd := p.run(binary, slices.Insert(strings.Fields(c.line), 1, "--json")...)
		out, _ := cmd.Output()
		var report map[string]json.RawMessage
		if err := json.Unmarshal(out, &report); err != nil || report[c.key] == nil || cmd.ProcessState.ExitCode() != c.status {
			t.Errorf("%s ended with %d, and printed:\n%s", c.line, cmd.ProcessState.ExitCode(), out)
		}
	}
}
