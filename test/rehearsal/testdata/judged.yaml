# A good platform, which the tests then break. Its chart needs a volume, and a GPU node that the autoscaler must add.
name: judged
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.36"
  publicAccessCidrs: [192.0.2.0/24]
nodeGroups:
  general: {instanceTypes: [t3.large], min: 1}
  gpu: {selfManaged: true, instanceTypes: [g6e.12xlarge], zones: [us-west-2a], efa: true, min: 0, max: 1, taints: ["gpu:NoSchedule"]}
addons:
  ebsCsi: {}
  clusterAutoscaler: {}
charts:
  needy:
    chart: ./charts/needy
    values: {class: gp3, tolerations: [{operator: Exists}]}
