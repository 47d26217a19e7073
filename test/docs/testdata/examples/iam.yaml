iam:
  permissionsBoundary: workload-boundary
  path: /platform/
  namePrefix: plat-
