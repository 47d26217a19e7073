name: demo
region: us-west-2
account: "123456789012"
tags: {team: platform}
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 2}
