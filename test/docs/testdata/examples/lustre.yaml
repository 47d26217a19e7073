lustre:
  capacityGiB: 2400
  throughputPerTiB: 500
  claims: [apps/datasets]
