hyperpod:
  instanceGroups:
    training: {instanceType: ml.p5.48xlarge, count: 4}
  teams:
    vision: {quota: {ml.p5.48xlarge: 3}}
    speech: {quota: {ml.p5.48xlarge: 1}, borrowLimit: 100}
