addons:
  loadBalancerController: {}
  istio:
    mode: ambient
    inject: [apps]
    gateway: internal
