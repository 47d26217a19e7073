# A range for pods, with Spot nodes and Fargate.
name: ranged
region: us-west-2
protect: false
network:
  zones: [usw2-az1, usw2-az2]
  podCidr: 100.64.0.0/16
cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24]
nodeGroups:
  general: {instanceTypes: [m5.large], min: 1}
  spot: {instanceTypes: [m5.large], min: 1, selfManaged: true, spot: true, os: bottlerocket}
fargateProfiles:
  apps: {selectors: [{namespace: default}]}
charts:
  hello: {chart: ../../../examples/charts/hello}
