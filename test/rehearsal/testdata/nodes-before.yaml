name: settings
region: eu-west-1
network: {zones: [eu-west-1a, eu-west-1b]}
cluster:
  version: "1.35"
  publicAccessCidrs: [203.0.113.0/24]
nodeGroups:
  closing:
    instanceTypes: [m7i.large]
    min: 1
    allowFrom:
      ssh: {ports: [22], cidrs: [10.200.0.0/16]}
  mixed:
    selfManaged: true
    instanceTypes: [m7i.large, m6i.large]
    min: 1
    max: 4
    allowFrom:
      ssh: {ports: [22], cidrs: [10.200.0.0/16]}
