global:
  tolerations:
    - key: "CriticalAddonsOnly"
      operator: "Exists"
serviceAccount:
  annotations: {}
  create: true
  name: "external-secrets"
#${sensitive("")}
