efs:
  throughputMode: provisioned
  throughputMiBps: 128
