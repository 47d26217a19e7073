manifests:
  quotas:
    path: ./manifests
    namespace: apps
