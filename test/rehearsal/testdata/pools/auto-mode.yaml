extends: [base.yaml]
retire: [nodes]
cluster: {autoMode: {}}
nodePools:
  general: {}
manifests:
  worker: {path: worker.yaml, namespace: default}
  built-in: {path: built-in.yaml, namespace: default}
