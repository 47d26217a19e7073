image:
  repository: "123456789012.dkr.ecr.eu-central-1.amazonaws.com/mirror/eks/aws-efa-k8s-device-plugin"
supportedInstanceLabels:
  keys:
    - "vpc.amazonaws.com/efa.present"
  values:
    - "true"
tolerations:
  - operator: "Exists"
#${sensitive("")}
