name: common
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35", publicAccessCidrs: [203.0.113.0/24]}
nodeGroups: {general: {instanceTypes: [m7i.xlarge], min: 2}}
efs: {}
addons:
  gatewayApi: {}
  certManager: {zoneIds: [Z0123456789ABCDEFGHIJ]}
  externalDns: {zoneIds: [Z0123456789ABCDEFGHIJ]}
  mountpointS3: {buckets: [models]}
  managedPrometheus: {}
  argoCd: {}
manifests:
  uses: {path: common-addons-objects.yaml}
