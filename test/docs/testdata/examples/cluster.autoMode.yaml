cluster:
  version: "1.36"
  autoMode:
    builtInPools: [general-purpose, system]
    ingressScheme: internet-facing
