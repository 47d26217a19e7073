- id: drydock-check
  name: drydock check
  description: Name the mistakes in EKS Terraform that would fail on AWS, with no credentials.
  entry: scripts/check.sh
  language: script
  args: [.]
  pass_filenames: false
  files: \.(tf|tofu|tfvars)(\.json)?$
