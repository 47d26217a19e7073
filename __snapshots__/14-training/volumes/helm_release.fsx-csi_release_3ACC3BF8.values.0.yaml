controller:
  podDisruptionBudget:
    enabled: false
  region: "us-west-2"
  replicaCount: 0
node:
  region: "us-west-2"
#${sensitive("")}
