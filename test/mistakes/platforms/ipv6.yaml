name: demo
region: us-east-1
network:
  zones: [us-east-1a, us-east-1b]
  ipv6: true
cluster:
  version: "1.36"
  publicAccessCidrs: [0.0.0.0/0]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 2}
  own: {selfManaged: true, instanceTypes: [m7i.large], max: 1}
  rocket: {selfManaged: true, os: bottlerocket, instanceTypes: [m7i.large], max: 1}
