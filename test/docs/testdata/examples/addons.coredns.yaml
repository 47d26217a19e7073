addons:
  coredns:
    version: latest
    values: {replicaCount: 3}
