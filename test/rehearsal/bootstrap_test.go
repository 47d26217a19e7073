//go:build rehearsal

package rehearsal_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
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
