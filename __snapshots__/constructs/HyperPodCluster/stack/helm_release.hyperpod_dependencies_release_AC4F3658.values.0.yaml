aws-efa-k8s-device-plugin:
  image:
    repository: "registry.example/mirror/eks/aws-efa-k8s-device-plugin"
  supportedInstanceLabels:
    values:
      - "ml.p5.48xlarge"
  tolerations:
    - operator: "Exists"
health-monitoring-agent:
  region: "us-west-2"
mpi-operator:
  mpiOperator:
    image:
      repository: "registry.example/mirror/mpioperator/mpi-operator"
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
  image:
    repository: "registry.example/mirror/nvidia/k8s-device-plugin"
  tolerations:
    - operator: "Exists"
training-operators:
  image:
    repository: "registry.example/mirror/kubeflow/training-operator"
#${sensitive("")}
