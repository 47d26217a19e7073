# What a block marked yml leaves out. The block is laid over this file, key by key.
extends: example.yaml
modules:
  database: {source: ./terraform/database}
  reports: {source: ./terraform/database}
charts:
  app: {chart: ./charts/billing}
manifests:
  settings: {path: ./settings}
hyperpod:
  instanceGroups:
    training: {instanceType: ml.g5.8xlarge}
