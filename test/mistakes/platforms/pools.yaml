name: demo
region: us-east-1
network:
  cidr: 10.0.0.0/16
  zones: [use1-az1, use1-az2]
cluster:
  version: "1.36"
  publicAccessCidrs: [0.0.0.0/0]
  autoMode: {}
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 2}
nodePools:
  launched: {provisioner: karpenter}
  hosted: {provisioner: autoMode}
addons:
  karpenter: {}
