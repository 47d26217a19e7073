package guard

import (
	"context"
	"slices"

	"github.com/drydock/drydock/internal/input/place"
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
			Encryption []struct {
				Provider []struct {
					KeyArn string `json:"key_arn"`
				}
			} `json:"encryption_config"`
		}](r)
		if len(live.ZonalShift) > 0 && wanted.Get("zonal_shift_config").Absent() {
			v.refuse(r.Address(), "has a zonal shift setting, which the AWS provider cannot remove", "Write `zonalShift: false`, or true to keep it on.")
		}
		if len(live.Encryption) == 0 || len(live.Encryption[0].Provider) == 0 {
			continue
		}
		// The provider would send nothing, and delete a key of ours from under the cluster.
		key, has := wanted.Get("encryption_config", "provider", "key_arn"), live.Encryption[0].Provider[0].KeyArn
		ours := wanted.Link(key, "aws_kms_key")
		isNew := ours != nil && ours.Stack == wanted.Stack && !ours.Imported &&
			!slices.ContainsFunc(v.State.Of("aws_kms_key"), func(made tfstate.Resource) bool { return v.block(made) == ours })
		if isNew || key.Known() && key.Text() != has {
			v.refuse(r.Address(), "has its Secrets encrypted with "+has+", and EKS cannot change that key",
				"Undo the change to cluster.kmsKeyArn or to the platform's key. Another key needs another cluster.")
		}
	}
	return nil
}
