package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

// HaveWindows reports whether any group runs Windows.
func (groups NodeGroups) HaveWindows() bool {
	return slices.ContainsFunc(groups, func(g NodeGroup) bool { return g.OS == constructs.Windows })
}

func (groups NodeGroups) checkWindows(faults *fault.List, r *Resolved) {
	if r.Cluster == nil || !groups.HaveWindows() {
		return
	}
	if r.Cluster.RoleArn != "" {
		faults.Warn(fault.At("cluster", "roleArn"), r.Cluster.RoleArn, "must be able to give addresses to pods on Windows",
			"make sure that it has AmazonEKSVPCResourceController")
	}
	for _, g := range groups {
		if g.OS != constructs.Windows {
			continue
		}
		faults.Nest(fault.At("nodeGroups", g.Name), g.ValidateVersion(r.Cluster.Version))
		if r.Adopted {
			faults.Add(fault.At("nodeGroups", g.Name, "os"), string(g.OS), "needs settings of the cluster's role and CNI, which are imported",
				"add the group among the imported resources, with no id")
		}
		sharesRole := func(other NodeGroup) bool { return other.OS != constructs.Windows && other.RoleArn == g.RoleArn }
		if i := slices.IndexFunc(groups, sharesRole); g.RoleArn != "" && i >= 0 {
			faults.Add(fault.At("nodeGroups", g.Name, "roleArn"), g.RoleArn,
				"is also that of nodeGroups."+groups[i].Name+", and EKS admits a role for either Linux or Windows", "give the group a role of its own")
		}
	}
}
