tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
