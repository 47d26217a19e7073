name: demo
region: us-east-1
network:
  cidr: 10.0.0.0/16
  zones: [use1-az1, use1-az2]
lustre:
  repositories:
    first: {}
    second: {}
