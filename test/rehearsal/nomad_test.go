//go:build rehearsal

package rehearsal_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/test/mistakes"
)

func TestRehearseNomad(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/05-nomad-efs.yaml", nil).passes("quorum and ACLs", "EFS plugin and volumes", "the sample's claim", "aws_efs_file_system")
}

func TestRehearseNomadInOneZoneWithOpenTofu(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/08-nomad-one-zone.yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}).passes("with tofu", "the sample's claim", "jobs and readiness")
}

func TestRehearseEfsForTheirNomad(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/their-nomad.yaml", nil).passes("NFS rule", "your role nomad-clients", "your security group")
}

func TestARefreshReplacesANomadServerOnlyWithOneThatJoins(t *testing.T) {
	t.Parallel()
	session, platform, ctx := openSession(t, "testdata/small-nomad.yaml", rehearsal.Options{DeployOnly: true, Out: t.Output()})
	s := &strict{Session: session, Clients: session.Stage.AWS, platform: platform}
	server := func() (ids string) {
		for _, group := range answered(s.AutoScaling.DescribeAutoScalingGroups(ctx, nil)).AutoScalingGroups {
			for _, instance := range group.Instances {
				if strings.Contains(*group.AutoScalingGroupName, "server") {
					ids += *instance.InstanceId
				}
			}
		}
		return ids
	}
	must(t, s.deploy(t, "", nil))
	first := server()
	failsWith(t, s.deploy(t, "nomad", func(o *mistakes.Output) {
		o.Set("nomad/aws_launch_template.*servers*", "user_data", `"${base64encode(\"echo no agent here; exit 1\")}"`)
	}), "InstanceRefreshFailed", "no agent here")
	if now := server(); now != first {
		t.Errorf("after a failed refresh the server is %s, not %s", now, first)
	}
	must(t, s.deploy(t, "nomad", nil))
	if now := server(); now == first || len(now) != len(first) {
		t.Errorf("after a refresh of %s the server is %s", first, now)
	}
}

func TestRehearseNomadForProduction(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "examples/15-nomad-production.yaml", nil).passes("a job in each pool", "a request through Traefik", "a snapshot in the bucket")
}

func TestRehearseNomadWithTLSAndPolicies(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/nomad-team/drydock.yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}).
		passesUnprotected("namespaces and ACL policies", "load balancer", "a request through Traefik")
}
