fargateProfiles:
  jobs:
    selectors:
      - {namespace: apps, labels: {compute: fargate}}
