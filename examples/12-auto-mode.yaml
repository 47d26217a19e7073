# EKS Auto Mode: AWS runs the nodes, block storage and load balancing.
name: auto
region: us-west-2

network:
  zones: [us-west-2a, us-west-2b]

cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.1/32] # admits nobody: put in your public address before a deploy to AWS
  autoMode: {} # with AWS's two built-in pools

nodePools:
  batch:
    capacityTypes: [spot]
    limits: {cpu: 100}

charts:
  hello:
    chart: ./charts/hello
