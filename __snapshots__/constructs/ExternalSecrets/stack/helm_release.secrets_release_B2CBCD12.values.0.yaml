certController:
  image:
    repository: "registry.example/mirror/external-secrets/external-secrets"
global:
  tolerations:
    - key: "CriticalAddonsOnly"
      operator: "Exists"
image:
  repository: "registry.example/mirror/external-secrets/external-secrets"
serviceAccount:
  annotations: {}
  create: true
  name: "external-secrets"
webhook:
  image:
    repository: "registry.example/mirror/external-secrets/external-secrets"
#${sensitive("")}
