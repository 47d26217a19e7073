extends: [base.yaml]
nodeGroups:
  system: {instanceTypes: [m7i.large], min: 2, max: 4}
nodePools:
  general: {}
  inference: {instanceCategories: [g], consolidate: empty, weight: 10, maxPods: 40, taints: ["nvidia.com/gpu=true:NoSchedule"]}
addons:
  karpenter: {}
manifests:
  worker: {path: worker.yaml, namespace: default}
