aws-efa-k8s-device-plugin:
  supportedInstanceLabels:
    values:
      - "ml.p5.48xlarge"
  tolerations:
    - operator: "Exists"
health-monitoring-agent:
  region: "us-west-2"
nvidia-device-plugin:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - key: "drydock/nvidia-plugin"
                operator: "In"
                values:
                  - "true"
          - matchExpressions:
              - key: "node.kubernetes.io/instance-type"
                operator: "In"
                values:
                  - "ml.p5.48xlarge"
  tolerations:
    - operator: "Exists"
#${sensitive("")}
