lustreFileSystems:
  scratch:
    deploymentType: SCRATCH_2
    claims: [apps/scratch]
