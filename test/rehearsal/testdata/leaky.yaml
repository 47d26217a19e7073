name: demo
region: us-west-2
protect: false
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.36", publicAccessCidrs: [0.0.0.0/0]}
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1}
addons:
  loadBalancerController: {}
charts:
  # Without the wait, Helm's uninstall returns before the load balancer has gone.
  balanced: {chart: ./charts/balanced, namespace: default, wait: false}
