auth:
  password: ${jsonencode(local.billing_secret-2ef9e7fe-text_0772EBED)}
first: ${jsonencode(terraform_data.first.id)}
#${sensitive("")}
