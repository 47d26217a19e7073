dex:
  image:
    repository: "registry.example/mirror/dexidp/dex"
global:
  image:
    repository: "registry.example/mirror/argoproj/argocd"
  tolerations:
    - key: "CriticalAddonsOnly"
      operator: "Exists"
redis:
  image:
    repository: "registry.example/mirror/docker/library/redis"
#${sensitive("")}
