# What the other documented commands work on.
extends: drydock.yaml
account: "123456789012"
protect: false
state: {s3: {bucket: demo-state}}
cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 2}
addons:
  ebsCsi: {}
