package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// checkControlPlane refuses the edits of a live cluster that the provider plans as plain updates, and cannot make.
func (v *review) checkControlPlane(context.Context) error {
	for _, r := range v.State.Of("aws_eks_cluster") {
		wanted := v.block(r)
		if wanted == nil || place.Imported(r.Address()) {
			continue
		}
		live := tfstate.Decode[struct {
			ZonalShift []struct{} `json:"zonal_shift_config"`
			Network    []struct {
				Family string `json:"ip_family"`
			} `json:"kubernetes_network_config"`
			Encryption []struct {
				Provider []struct {
					KeyArn string `json:"key_arn"`
				}
			} `json:"encryption_config"`
		}](r)
		if family := wanted.Get("kubernetes_network_config", "ip_family"); len(live.Network) > 0 && family.Known() &&
			!family.Is(live.Network[0].Family) {
			v.refuse(r.Address(), "is an "+live.Network[0].Family+" cluster, and EKS cannot switch one to "+family.Text(),
				"Undo the change of network.ipv6. For the other family, deploy a second platform and move the workloads.")
		}
		if len(live.ZonalShift) > 0 && wanted.Get("zonal_shift_config").Absent() {
			v.refuse(r.Address(), "has a zonal shift setting, which the AWS provider cannot remove",
				"Write `zonalShift: false`, or true to keep it on.")
		}
		if len(live.Encryption) > 0 && len(live.Encryption[0].Provider) > 0 {
			v.checkSecretsKey(wanted, live.Encryption[0].Provider[0].KeyArn)
		}
	}
	return nil
}

// checkSecretsKey minds no `protect`: the provider would leave the cluster as it is, and delete a key of ours from under it.
func (v *review) checkSecretsKey(cluster *tfmodel.Block, liveKey string) {
	problem := "has its Secrets encrypted with " + liveKey + ", and EKS cannot change that key"
	remedy := "Undo the change, or keep that key with `kmsKeyArn: " + liveKey + "` in the cluster section."
	for _, key := range v.deleted("aws_kms_key") {
		if key.Text("arn") == liveKey {
			remedy += fmt.Sprintf(" Then first run `terraform state rm %s` in the folder of stack %s, so that the key stays.",
				key.Address(), v.Name)
			v.refuse(cluster.Address(), problem, remedy)
			return
		}
	}
	wanted := cluster.Get("encryption_config", "provider", "key_arn")
	ours := cluster.Link(wanted, "aws_kms_key")
	isNew := ours != nil && ours.Stack == cluster.Stack && !ours.Imported &&
		!slices.ContainsFunc(v.State.Of("aws_kms_key"), func(made tfstate.Resource) bool { return v.block(made) == ours })
	if isNew || wanted.Known() && wanted.Text() != liveKey {
		v.refuse(cluster.Address(), problem, remedy)
	}
}
