type        = "csi"
id          = "uploads"
name        = "uploads"
plugin_id   = "aws-efs"
external_id = "${terraform_data.efs_mountable_9DD78B0B.input}::${aws_efs_access_point.efs_volume-uploads_40C5F491.id}"

capability {
  access_mode     = "multi-node-multi-writer"
  attachment_mode = "file-system"
}

capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}

# The driver uses TLS unasked, but not IAM.
mount_options {
  mount_flags = ["iam"]
}
