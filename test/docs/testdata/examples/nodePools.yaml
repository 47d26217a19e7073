nodePools:
  apps:
    capacityTypes: [spot, onDemand]
    instanceCategories: [c, m]
    limits: {cpu: 200}
addons:
  karpenter: {}
