- groups:
    - "system:bootstrappers"
    - "system:nodes"
  rolearn: "arn:aws:iam::123456789012:role/nodes"
  username: "system:node:{{EC2PrivateDNSName}}"
