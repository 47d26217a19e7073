image:
  repository: "123456789012.dkr.ecr.eu-central-1.amazonaws.com/mirror/nvidia/k8s-device-plugin"
mofedEnabled: false
nodeSelector:
  drydock/nvidia-plugin: "true"
tolerations:
  - operator: "Exists"
#${sensitive("")}
