controller:
  env:
    - name: "AWS_REGION"
      value: "us-west-2"
  image:
    digest: ""
    repository: "registry.example/mirror/karpenter/controller"
  resources:
    requests:
      cpu: "250m"
      memory: "512Mi"
dnsPolicy: "Default"
fullnameOverride: "karpenter"
replicas: 1
serviceAccount:
  annotations:
    eks.amazonaws.com/role-arn: "${aws_iam_role.launcher_role_80D20E8D.arn}"
  create: true
  name: "karpenter"
settings:
  clusterEndpoint: "https://api.example"
  clusterName: "own"
  interruptionQueue: "${aws_sqs_queue.launcher_interruptions_queue_AC6A5141.name}"
  isolatedVPC: true
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
