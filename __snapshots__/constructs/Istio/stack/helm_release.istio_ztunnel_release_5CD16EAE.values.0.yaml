global:
  hub: "registry.example/mirror/istio"
profile: "ambient"
#${sensitive("")}
