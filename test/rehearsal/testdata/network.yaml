# Stacks that are quick to deploy and destroy, as long as the cluster is left out.
name: plain
region: us-west-2
network:
  zones: [us-west-2a, us-west-2b]
  nat: perZone
  endpoints: [sts]
  flowLogs: {}
cluster:
  version: "1.36"
  publicAccessCidrs: [192.0.2.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1}
