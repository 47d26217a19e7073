package guard

import "context"

// checkKeys finds a new key for a file system, which keeps its first one for life.
func (v *review) checkKeys(context.Context) error {
	for _, r := range v.State.Of("aws_efs_file_system", "aws_fsx_lustre_file_system") {
		if v.keeps(r) && v.changes(r, "kms_key_id") {
			v.lose(loss{
				resource: r, kind: "file system",
				problem: "would replace the file system " + r.Address() + " by an empty one, since its key cannot change",
				instead: "undo the change, or give its own section `kmsKeyArn: " + r.Text("kms_key_id") + "`",
			})
		}
	}
	return nil
}
