# A chart that the API server refuses.
name: broken
region: us-east-1
network:
  zones: [us-east-1a, us-east-1b]
  existing:
    vpcId: vpc-0123456789abcdef0
    privateSubnets: {us-east-1a: subnet-0123456789abcdef0, us-east-1b: subnet-0123456789abcdef1}
cluster:
  version: "1.36"
  publicAccessCidrs: [192.0.2.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1}
charts:
  broken: {chart: ./charts/broken}
