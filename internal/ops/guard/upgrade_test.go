package guard_test

import (
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/test/pretend"
)

func TestAnUpgradeIsCheckedBeforeTheControlPlaneMoves(t *testing.T) {
	const forced = "overrides: {force: {path: cluster, type: aws_eks_cluster, patch: {force_update_version: true}}}\n"
	p, upgraded := pretend.Deployed(t, nodes), with(nodes, "1.35", "1.36")
	p.Account.Version = "1.35"
	p.Account.Kubernetes.Kubelets = []guard.Node{{Name: "new", Minor: 35}, {Name: "old", Minor: 33}}
	try(t, p, quiet("three versions behind", upgraded))

	p.Account.Insights = []string{"Deprecated APIs removed in Kubernetes v1.36"}
	try(t, p,
		finds("a removed API", upgraded, "refused cluster: EKS has found what breaks at 1.36: Deprecated APIs"),
		quiet("forced", upgraded+forced),
	)
	p.Account.Kubernetes.Kubelets[1].Minor = 32
	try(t, p,
		finds("four behind", upgraded+forced, "refused cluster: at 1.36 the control plane would be more than three versions ahead of old (1.32)"),
		quiet("no upgrade", nodes),
	)
}
