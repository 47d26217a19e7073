charts:
  hello:
    chart: ./charts/hello
    namespace: apps
  podinfo:
    chart: podinfo
    repository: https://stefanprodan.github.io/podinfo
    version: 6.7.1
    values: {replicaCount: 2}
    after: [hello]
