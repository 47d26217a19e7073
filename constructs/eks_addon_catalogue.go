package constructs

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/eksfacts"
	"github.com/drydock/drydock/internal/suggest"
)

// addonNeeds says which pods of an add-on call AWS, and what AWS advises for them.
type addonNeeds struct {
	account serviceAccount
	// siblings are accounts in the same namespace that IRSA gives the same role.
	siblings []string
	// policies are left out where AWS's are wider than most users want.
	policies []string
}

// tolerationPaths says where an add-on's values hold its controller's tolerations.
var tolerationPaths = map[string]string{
	"coredns": "tolerations", "metrics-server": "tolerations", "snapshot-controller": "tolerations",
	ebsDriverName: "controller.tolerations", "aws-efs-csi-driver": "controller.tolerations",
	"amazon-cloudwatch-observability": "manager.tolerations",
}

const ebsDriverName = "aws-ebs-csi-driver"

// knownAddons are those of AWS's add-ons whose pods call AWS.
var knownAddons = map[string]addonNeeds{
	ebsDriverName: {
		account: serviceAccount{"kube-system", "ebs-csi-controller-sa"}, policies: []string{"service-role/AmazonEBSCSIDriverPolicy"},
	},
	"aws-efs-csi-driver": {
		account: serviceAccount{"kube-system", "efs-csi-controller-sa"}, siblings: []string{"efs-csi-node-sa"},
		policies: []string{"service-role/AmazonEFSCSIDriverPolicy"},
	},
	"amazon-cloudwatch-observability": {
		account: serviceAccount{"amazon-cloudwatch", "cloudwatch-agent"}, policies: []string{"CloudWatchAgentServerPolicy", "AWSXrayWriteOnlyAccess"},
	},
	"aws-fsx-csi-driver":           {account: serviceAccount{"kube-system", "fsx-csi-controller-sa"}},
	"aws-mountpoint-s3-csi-driver": {account: serviceAccount{"kube-system", "s3-csi-driver-sa"}},
	"external-dns":                 {account: serviceAccount{"external-dns", "external-dns"}},
}

// checkAddonName refuses only a known name that lacks its prefix. Any other may
// be newer than the list, or from the Marketplace, whose names hold a _.
func checkAddonName(faults *fault.List, name string) {
	check.Name.Require(faults, nil, name)
	if slices.Contains(eksfacts.Addons(), name) || !check.Name.Matches(name) {
		return
	}
	if meant, found := eksfacts.PrefixedAddon(name); found {
		faults.Add(nil, name, "is not the name of an EKS add-on", "did you mean "+meant+"?")
		return
	}
	const problem, remedy = "is no add-on that Drydock knows", "check the name with `aws eks describe-addon-versions`"
	if closest, ok := suggest.Closest(name, eksfacts.Addons()); ok {
		faults.Warn(nil, name, problem, "did you mean "+closest+"? Otherwise "+remedy)
	} else if !strings.Contains(name, "_") {
		faults.Warn(nil, name, problem, remedy)
	}
}
