package guard

import (
	"cmp"
	"context"
	"fmt"

	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// checkKeys finds a new key for something that keeps its first one for life.
func (v *review) checkKeys(context.Context) error {
	for _, r := range v.State.Of("aws_efs_file_system", "aws_fsx_lustre_file_system") {
		if v.keeps(r) && v.changes(r, "kms_key_id") {
			v.lose(loss{
				resource: r, kind: "file system", problem: "would replace the file system " + r.Address() + " by an empty one, since its key cannot change",
				instead: "undo the change of kmsKeyArn, or give its section the key that it has, " + cmp.Or(r.Text("kms_key_id"), "if any"),
			})
		}
	}
	for _, r := range v.State.Of("aws_eks_cluster") {
		held, wanted := secretsKey(r), v.block(r).Get("encryption_config", "provider", "key_arn")
		if held == "" || wanted.Absent() {
			continue
		}
		made, _ := wanted.Ref()
		if wanted.Known() && wanted.Text() != held || made != nil && made.Type == "aws_kms_key" && v.platform.resolve(wanted) != held && made.Stack == v.Wanted {
			v.refuse(r.Address(), fmt.Sprintf("would give the cluster's Secrets another key, and EKS keeps %s for as long as the cluster lives", held),
				"Undo the change of kmsKeyArn, and give the new key only to the sections that can take one. Or destroy the platform and deploy it anew.")
		}
	}
	return nil
}

func secretsKey(cluster tfstate.Resource) string {
	for _, encryption := range tfstate.Decode[struct {
		Encryption []struct {
			Provider []struct {
				Key string `json:"key_arn"`
			}
		} `json:"encryption_config"`
	}](cluster).Encryption {
		for _, provider := range encryption.Provider {
			return provider.Key
		}
	}
	return ""
}
