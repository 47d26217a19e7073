controller:
  env:
    - name: "AWS_REGION"
      value: "us-west-2"
  resources:
    requests:
      cpu: "250m"
      memory: "512Mi"
dnsPolicy: "Default"
fullnameOverride: "karpenter"
serviceAccount:
  annotations: {}
  create: true
  name: "karpenter"
settings:
  clusterEndpoint: "https://api.example"
  clusterName: "own"
  interruptionQueue: "${aws_sqs_queue.launcher_interruptions_queue_AC6A5141.name}"
  isolatedVPC: false
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
