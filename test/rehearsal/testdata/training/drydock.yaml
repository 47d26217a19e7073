name: sample
region: us-west-2
network:
  zones: [usw2-az1, usw2-az2]
cluster:
  version: "1.35"
hyperpod:
  onCreate: lifecycle
  instanceGroups:
    gpus: {instanceType: ml.p5.48xlarge, count: 2, spot: true, taints: ["gpu=true:NoSchedule"]}
    system: {instanceType: ml.m5.4xlarge}
  sample: true
lustreFileSystems:
  runs:
    repositories:
      results: {}
    claims: [default/runs]
