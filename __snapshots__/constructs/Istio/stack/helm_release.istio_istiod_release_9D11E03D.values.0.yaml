global:
  hub: "registry.example/mirror/istio"
profile: "ambient"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
