clusterName: "elastic"
keepTLSSecret: true
region: "us-east-2"
serviceAccount:
  annotations: {}
  create: true
  name: "aws-load-balancer-controller"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
vpcId: "${data.terraform_remote_state.network-state.outputs.vpc_id}"
#${sensitive("")}
