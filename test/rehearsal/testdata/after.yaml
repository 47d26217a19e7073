name: change
region: us-west-2
retire: [hyperpod]
giveUp: [hyperpod]
network:
  zones: [us-west-2a, us-west-2b, us-west-2c]
cluster:
  version: "1.36"
  publicAccessCidrs: [192.0.2.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], zones: [us-west-2a], min: 2}
  own: {selfManaged: true, instanceTypes: [m7g.large], min: 1}
lustre:
  capacityGiB: 1200
  repositories: {data: {}}
  claims: [default/data]
