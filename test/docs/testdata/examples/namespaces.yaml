namespaces:
  apps:
    labels: {team: web}
  monitoring: {}
