autoscaleMin: 2
rollingMaxUnavailable: "50%"
tolerations:
  - key: "CriticalAddonsOnly"
    operator: "Exists"
#${sensitive("")}
