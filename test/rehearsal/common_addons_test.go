//go:build rehearsal

package rehearsal_test

import "testing"

func TestRehearseCommonAddonsAndEfs(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "test/rehearsal/testdata/common-addons.yaml", nil).passes("manifests uses", "destroy cluster-efs", "aws_prometheus_workspace.", "aws_efs_file_system.")
}
