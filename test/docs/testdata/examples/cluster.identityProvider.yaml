cluster:
  version: "1.36"
  identityProvider:
    name: people
    issuerUrl: https://sso.example.com
    clientId: kubernetes
    groupsClaim: groups
