package guard

import (
	"context"
	"fmt"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
)

// checkVersion refuses a step that EKS would not take. The version pins are replaced before EKS is asked.
func (v *review) checkVersion(ctx context.Context) error {
	for _, r := range v.State.Of("aws_eks_cluster") {
		wanted := v.block(r).Get("version")
		if !wanted.Known() {
			continue
		}
		running, err := v.platform.account.ClusterVersion(ctx, r.Text("name")) // which AWS itself may have changed
		if err != nil {
			return err
		}
		if problem, remedy := versionStep(running, wanted.Text()); problem != "" {
			v.refuse(r.Address(), problem, remedy)
		} else if running != "" && running != wanted.Text() {
			v.checkUpgrade(ctx, r, wanted.Text())
		}
	}
	return nil
}

func versionStep(from, to string) (problem, remedy string) {
	now, nowKnown := eksfacts.Minor(from)
	next, nextKnown := eksfacts.Minor(to)
	switch {
	case !nowKnown || !nextKnown:
	case next < now:
		return fmt.Sprintf("the cluster runs %s, and a deploy cannot take it, its nodes and its add-ons back to %s", from, to),
			fmt.Sprintf("Set cluster.version to %q.", from)
	case next > now+1:
		return fmt.Sprintf("the cluster runs %s, and EKS upgrades it by one minor version at a time, not to %s", from, to),
			fmt.Sprintf("First set cluster.version to \"1.%d\" and deploy every stack, then go on.", now+1)
	}
	return "", ""
}
