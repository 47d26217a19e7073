nomad:
  servers: {count: 3}
  clients: {count: 2, instanceType: m7g.xlarge}
  nodePools:
    batch: {count: 4, spot: true}
  backups: {retentionDays: 14}
