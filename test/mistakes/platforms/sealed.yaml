name: demo
region: us-east-1
network:
  cidr: 10.0.0.0/16
  zones: [use1-az1, use1-az2]
  nat: none
cluster:
  version: "1.36"
  privateAccessCidrs: [10.0.0.0/16]
nodeGroups:
  gpu: {selfManaged: true, instanceTypes: [g6e.12xlarge], zones: [use1-az2], efa: true, min: 2}
imageMirror: 123456789012.dkr.ecr.us-east-1.amazonaws.com/mirror
addons:
  ebsCsi: {}
