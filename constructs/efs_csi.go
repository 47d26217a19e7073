package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
)

func init() {
	registerEksAddon(addon.Descriptor{
		Path:      fault.At("addons", "efsCsi"),
		EksName:   "aws-efs-csi-driver",
		Namespace: "kube-system",
		ServiceAccount: addon.ServiceAccount{
			Name: "efs-csi-controller-sa", Siblings: []string{"efs-csi-node-sa"}, Policies: []string{"service-role/AmazonEFSCSIDriverPolicy"},
		},
		Pods:           addon.Pods{Replicas: 2, PerNode: 1},
		TolerationsKey: "controller.tolerations",
		Endpoints:      []string{"elasticfilesystem"},
	})
}
