extends: [base.yaml]
retire: [nodes]
cluster: {autoMode: {}}
nodePools:
  general: {}
manifests:
  worker: {path: worker.yaml, namespace: default}
