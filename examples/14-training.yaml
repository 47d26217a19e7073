# A shared HyperPod cluster: quotas for two teams, and two file systems.
name: research
region: us-west-2

network:
  zones: [usw2-az1, usw2-az2]

cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.1/32] # admits nobody: put in your public address before a deploy to AWS

nodeGroups:
  system:
    instanceTypes: [m7i.2xlarge]
    min: 2

hyperpod:
  instanceGroups:
    training: {instanceType: ml.p5.48xlarge, count: 4}
  trainingOperator: {}
  observability: {}
  teams: # task governance
    vision: {quota: {ml.p5.48xlarge: 3}}
    speech: {quota: {ml.p5.48xlarge: 1}, borrowLimit: 100} # per cent of its quota

lustre: # as today; its stack and addresses do not move
  repositories:
    data: {}
  claims: [default/datasets]

lustreFileSystems: # more of them; each takes the keys of `lustre`, and has a stack of its own
  checkpoints:
    capacityGiB: 4800
    claims: [default/checkpoints]
