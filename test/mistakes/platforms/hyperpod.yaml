name: demo
region: us-east-1
network:
  cidr: 10.0.0.0/16
  zones: [use1-az1, use1-az2]
cluster:
  version: "1.36"
  publicAccessCidrs: [0.0.0.0/0]
hyperpod:
  instanceGroups:
    workers: {instanceType: ml.g5.8xlarge, count: 2}
