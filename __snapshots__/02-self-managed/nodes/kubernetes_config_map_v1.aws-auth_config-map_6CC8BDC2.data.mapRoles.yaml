- groups:
    - "system:bootstrappers"
    - "system:nodes"
  rolearn: "${aws_iam_role.self-managed_workers_role_90621879.arn}"
  username: "system:node:{{EC2PrivateDNSName}}"
