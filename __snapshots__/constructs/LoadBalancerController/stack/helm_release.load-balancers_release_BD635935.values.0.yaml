clusterName: "own"
enableShield: false
enableWaf: false
enableWafv2: false
image:
  repository: "registry.example/mirror/eks/aws-load-balancer-controller"
keepTLSSecret: true
region: "us-west-2"
serviceAccount:
  annotations:
    eks.amazonaws.com/role-arn: "${aws_iam_role.load-balancers_role_1CF16666.arn}"
  create: true
  name: "aws-load-balancer-controller"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
vpcId: "vpc-0123456789abcdef0"
#${sensitive("")}
