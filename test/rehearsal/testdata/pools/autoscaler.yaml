extends: [base.yaml]
nodeGroups:
  system: {instanceTypes: [m7i.large], min: 2, max: 4}
addons:
  clusterAutoscaler: {}
