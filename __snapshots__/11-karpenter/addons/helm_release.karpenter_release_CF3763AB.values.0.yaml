controller:
  env:
    - name: "AWS_REGION"
      value: "us-east-2"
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
  clusterEndpoint: "${data.terraform_remote_state.cluster-state.outputs.endpoint}"
  clusterName: "elastic"
  interruptionQueue: "${aws_sqs_queue.karpenter_interruptions_queue_ED6D4900.name}"
  isolatedVPC: false
  reservedENIs: "1"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
