autoscaleMin: 2
global:
  hub: "registry.example/mirror/istio"
profile: "ambient"
rollingMaxUnavailable: "50%"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
