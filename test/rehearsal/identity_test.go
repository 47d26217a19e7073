//go:build rehearsal

package rehearsal_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
)

func TestNeverASecondPlatform(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", strings.Replace(smallCluster, "nodeGroups: {general: {instanceTypes: [m7i.large], min: 1}}\n", "", 1))
	answered(p.AWS.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{
		Bucket: new("team-state"), CreateBucketConfiguration: &s3types.CreateBucketConfiguration{LocationConstraint: "us-west-2"},
	}))
	every := func(p *project) []*exec.Cmd { return append(p.everyDeploy(), append(p.everyDestroy(), p.plan())...) }

	t.Log("a deploy applies what it checked, whatever runs beside it")
	p.write("draft.yaml", strings.Replace(p.deployed, "203.0.113", "198.51.100", 1))
	deploy := start(t, p.drydock("deploy"))
	deploy.until("==> deploy network")
	draft := start(t, p.plan("--config", "draft.yaml"))
	contains(t, fails(t, p.drydock("deploy", "--config", "draft.yaml")), "is in use by process")
	if deploy.wait() != 0 || draft.wait() != 0 {
		t.Fatal("the deploy or the plan failed")
	}
	contains(t, succeeds(t, p.plan()), "network: no changes", "cluster: no changes")
	must(t, os.Remove(filepath.Join(p.dir, "draft.yaml")))

	t.Log("state that is missing, empty or unsaved")
	p.refuses(t, every(p.clone("fresh")), "is missing or empty", "the VPC vpc-")
	file := filepath.Join(p.dir, ".state/team/us-west-2/cluster.tfstate")
	saved := string(answered(os.ReadFile(file)))
	must(t, os.Truncate(file, 0))
	p.refuses(t, []*exec.Cmd{p.drydock("deploy"), p.drydock("destroy")}, "state of stack cluster", "is missing or empty")
	const errored = "cdktf.out.team.us-west-2/stacks/cluster/errored.tfstate"
	p.write(errored, saved)
	p.refuses(t, p.everyDeploy(), "could not save the state of stack cluster", "errored.tfstate")
	must(t, os.Rename(filepath.Join(p.dir, errored), file))

	t.Log("another name, workspace, account or backend")
	must(t, os.RemoveAll(filepath.Join(p.dir, "cdktf.out"))) // which would refuse another name by itself
	p.refuses(t, every(p.try("name: team", "name: crew")), "was deployed as team in us-west-2", "separateFrom: [team/us-west-2]")
	must(t, os.RemoveAll(filepath.Join(p.dir, "cdktf.out")))
	inWorkspace := every(p.try())
	for _, cmd := range inWorkspace {
		cmd.Env = append(cmd.Environ(), "TF_WORKSPACE=staging")
	}
	p.refuses(t, inWorkspace, "workspace is \"staging\"")
	must(t, os.WriteFile(file, []byte(strings.ReplaceAll(saved, "123456789012", "111111111111")), 0o600))
	p.refuses(t, []*exec.Cmd{p.drydock("deploy"), p.drydock("destroy")}, "account 111111111111")
	must(t, os.WriteFile(file, []byte(saved), 0o600))
	p.refuses(t, p.edit("region:", "state: {s3: {bucket: team-state}}\nregion:").everyDeploy(), "does not move by itself")

	t.Log("once the state has moved, a fresh clone has nothing to do, and notices a new name")
	succeeds(t, p.run(p.Tools.Path("aws"), "s3", "cp", "--recursive", "--exclude", "*.backup", ".state", "s3://team-state"))
	contains(t, succeeds(t, p.cdktf("deploy", "network")), "No changes.")
	clone := p.clone("colleague")
	contains(t, succeeds(t, clone.plan()), "network: no changes", "cluster: no changes")
	p.refuses(t, []*exec.Cmd{clone.try("name: team", "name: crew").drydock("deploy"), clone.drydock("destroy")}, "was deployed as team")
	contains(t, succeeds(t, clone.try("name: team", "name: crew\nseparateFrom: [team]").plan()), "to create")
}

// What the released commit took, and validation now refuses.
const outdated = `name: team
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster:
  version: "1.35"
  publicAccessCidrs: [203.0.113.0/24]
  access: {web: {principal: "arn:aws:iam::123456789012:user/web", policy: view, namespaces: []}}
nodeGroups:
  general:
    instanceTypes: [m7i.large]
    min: 1
    userData: >
      #!/bin/bash
      echo one
lustre: {repositories: {data: {export: []}}}
charts: {web: {chart: ./db, values: {stateless: true}}}
`

func TestOnlyProtectionBlocksADestroy(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", outdated)
	succeeds(t, p.run(p.Tools.Path("aws"), "iam", "create-user", "--user-name", "web"))
	p.baseline = append(p.baseline, p.added()...)
	program, err := released()
	must(t, err)
	// The driver's chart is in a repository, so its stack stays out.
	for _, stack := range []string{"network", "lustre", "cluster", "nodes", "addons"} {
		succeeds(t, p.run(program, "deploy", stack, "--auto-approve"))
	}
	bucket := answered(p.AWS.S3.ListBuckets(t.Context(), nil)).Buckets[0].Name
	answered(p.AWS.S3.PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: new("result"), Body: strings.NewReader("kept")}))
	must(t, os.RemoveAll(filepath.Join(p.dir, "db")))

	contains(t, fails(t, p.drydock("deploy")), "userData", "namespaces", "./db")
	p.refuses(t, p.everyDestroy(), "would delete the cluster", "would delete the bucket")
	p.edit("region:", "protect: false\nregion:")
	succeeds(t, p.drydock("destroy", "addons"))
	succeeds(t, p.cdktf("destroy", "*"))
	same(t, "left", nil, p.added())
	contains(t, succeeds(t, p.drydock("destroy")), "Nothing to destroy")
	p.refuses(t, []*exec.Cmd{p.cdktf("deploy", "network", "--skip-synth")}, "synthesized for a destroy")
}
