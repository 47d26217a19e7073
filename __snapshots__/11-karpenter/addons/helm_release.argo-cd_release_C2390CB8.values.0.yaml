global:
  tolerations:
    - key: "CriticalAddonsOnly"
      operator: "Exists"
#${sensitive("")}
