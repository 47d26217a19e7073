# Karpenter, and the add-ons that most clusters end up with.
name: elastic
region: us-east-2

network:
  cidr: 10.30.0.0/16
  podCidr: 100.64.0.0/16 # pods take their addresses from a second range
  zones: [us-east-2a, us-east-2b]

cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.1/32] # admits nobody: put in your public address before a deploy to AWS

nodeGroups:
  system: # Karpenter's controller cannot run on its own nodes
    instanceTypes: [m7g.xlarge]
    min: 2

nodePools: # served by Karpenter or by Auto Mode; where a cluster has both, each pool names its `provisioner`
  general:
    capacityTypes: [spot, onDemand]
    instanceCategories: [c, m, r]
    architectures: [x86_64, arm64]
    limits: {cpu: 200}
  gpu:
    os: bottlerocket
    instanceTypes: [g6.xlarge, g6.2xlarge]
    taints: ["nvidia.com/gpu:NoSchedule"]
    limits: {cpu: 32}

addons:
  karpenter: {}
  ebsCsi: {}
  loadBalancerController: {}
  gatewayApi: {}
  certManager: {}
  externalDns: {zoneIds: [Z0123456789ABCDEFGHIJ]}
  externalSecrets: {secrets: ["elastic/*"]}
  mountpointS3: {buckets: [elastic-models]}
  managedPrometheus: {} # a workspace, and the scraper that fills it
  argoCd: {}
