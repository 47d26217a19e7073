addons:
  externalSecrets:
    secrets: ["demo/*"]
    parameters: ["/demo/*"]
