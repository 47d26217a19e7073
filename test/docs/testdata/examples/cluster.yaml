cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24]
  logTypes: [api, audit]
  logRetentionDays: 365
