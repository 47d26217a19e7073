modules:
  reports:
    source: ./terraform/reports
    inputs: {retention_days: 30}
    inputsFrom:
      vpc_id: network.vpc_id
      client_group_id: cluster.node_security_group_id
