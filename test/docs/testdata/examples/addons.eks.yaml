addons:
  eks:
    eks-node-monitoring-agent: {}
