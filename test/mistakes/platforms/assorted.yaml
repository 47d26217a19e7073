name: demo
region: us-east-1
network:
  zones: [us-east-1a, us-east-1b]
cluster:
  version: "1.36"
  publicAccessCidrs: [0.0.0.0/0]
nodeGroups:
  general: {selfManaged: true, spot: true, instanceTypes: [m7i.large], min: 2}
  windows: {os: windows, instanceTypes: [m7i.large], min: 1}
fargateProfiles:
  apps: {selectors: [{namespace: apps}]}
addons:
  ebsCsi: {}
  externalSecrets: {secrets: [db], binding: irsa}
