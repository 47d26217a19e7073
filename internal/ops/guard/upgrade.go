package guard

import (
	"context"
	"fmt"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// mostSkew is how many minor versions a kubelet may be behind the API server.
const mostSkew = 3

// checkUpgrade looks at what runs on a control plane that is about to move, since it cannot move back.
// A question that goes unanswered refuses nothing: the cluster's stack may be deployed from where the API is out of reach.
func (v *review) checkUpgrade(ctx context.Context, cluster tfstate.Resource, version string) {
	next, _ := eksfacts.Minor(version)
	nodes, _ := ask(ctx, v.platform, Cluster.Nodes)
	var behind []Node
	for _, node := range nodes {
		if next-node.Minor > mostSkew {
			behind = append(behind, node)
		}
	}
	if len(behind) > 0 {
		v.refuse(cluster.Address(), fmt.Sprintf("at %s the control plane would be more than three versions ahead of %s", version, some(behind)),
			"Set cluster.version back, and first replace those nodes: change or remove `imageId`, or restart the pods on Fargate.")
	}
	if v.block(cluster).Get("force_update_version").Is("true") {
		return
	}
	if blockers, _ := v.platform.account.UpgradeBlockers(ctx, cluster.Text("name"), version); len(blockers) > 0 {
		v.refuse(cluster.Address(), fmt.Sprintf("EKS has found what breaks at %s: %s", version, some(blockers)),
			"`aws eks list-insights` and `describe-insight` name the clients and objects. A finding stays for up to 30 days after it is mended; "+
				"to go on all the same, override force_update_version on the aws_eks_cluster with true.")
	}
}
