hyperpod:
  instanceGroups:
    training:
      instanceType: ml.g5.8xlarge
      count: 2
      deepHealthChecks: [InstanceStress]
