addons:
  vpcCni: {prefixDelegation: true}
  ebsCsi: {}
  metricsServer: {}
  clusterAutoscaler: {}
  loadBalancerController: {}
