name: demo
region: us-east-1
network:
  zones: [us-east-1a, us-east-1b]
  podCidr: 100.64.0.0/16
  endpoints: [sts]
cluster:
  version: "1.36"
  publicAccessCidrs: [0.0.0.0/0]
nodeGroups:
  general: {selfManaged: true, instanceTypes: [m5.large], min: 2, max: 20}
