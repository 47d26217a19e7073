autoDiscovery:
  clusterName: "mesh"
awsRegion: "ap-northeast-2"
extraArgs:
  balance-similar-node-groups: true
  expander: "least-waste"
  skip-nodes-with-local-storage: false
fullnameOverride: "cluster-autoscaler"
image:
  tag: "${lookup({"1.30" = "v1.30.7", "1.31" = "v1.31.5", "1.32" = "v1.32.7", "1.33" = "v1.33.6", "1.34" = "v1.34.5", "1.35" = "v1.35.2", "1.36" = "v1.36.1"}, data.terraform_remote_state.cluster-state.outputs.cluster_version, "v${data.terraform_remote_state.cluster-state.outputs.cluster_version}.0")}"
rbac:
  serviceAccount:
    annotations: {}
    create: true
    name: "cluster-autoscaler"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
