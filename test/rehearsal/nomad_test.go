//go:build rehearsal

package rehearsal_test

import "testing"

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
