autoDiscovery:
  clusterName: "own"
awsRegion: "us-west-2"
extraArgs:
  balance-similar-node-groups: true
  expander: "least-waste"
fullnameOverride: "cluster-autoscaler"
image:
  repository: "registry.example/mirror/autoscaling/cluster-autoscaler"
  tag: "v1.36.1"
rbac:
  serviceAccount:
    annotations:
      eks.amazonaws.com/role-arn: "${aws_iam_role.autoscaler_role_45159DC3.arn}"
    create: true
    name: "cluster-autoscaler"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
