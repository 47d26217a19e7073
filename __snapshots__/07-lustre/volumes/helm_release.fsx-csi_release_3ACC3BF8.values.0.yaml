controller:
  region: "us-east-2"
  serviceAccount:
    annotations: {}
    create: true
    name: "fsx-csi-controller-sa"
  tolerations:
    - key: "CriticalAddonsOnly"
      operator: "Exists"
node:
  region: "us-east-2"
#${sensitive("")}
