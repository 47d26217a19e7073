lustre:
  repositories:
    datasets: {bucket: acme-datasets, prefix: images}
    results: {export: [NEW, CHANGED, DELETED]}
  claims: [apps/datasets]
