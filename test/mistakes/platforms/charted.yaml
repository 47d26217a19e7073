name: demo
region: us-east-1
account: "111122223333"
network:
  zones: [us-east-1a, us-east-1b]
cluster:
  version: "1.36"
  publicAccessCidrs: [0.0.0.0/0]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 2, max: 3}
addons:
  ebsCsi: {}
namespaces:
  shop:
    labels: {pod-security.kubernetes.io/enforce: baseline}
charts:
  hello: {chart: ./charts/hello, namespace: shop}
