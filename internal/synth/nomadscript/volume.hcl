type        = "csi"
id          = "@VOLUME@"
name        = "@VOLUME@"
plugin_id   = "@PLUGIN@"
external_id = "@FILE_SYSTEM@::@ACCESS_POINT@"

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
