nodeGroups:
  general:
    instanceTypes: [m7i.large]
    min: 2
    max: 6
    diskGiB: 100
  batch:
    instanceTypes: [c7g.xlarge, c6g.xlarge]
    os: bottlerocket
    spot: true
    max: 10
    labels: {workload: batch}
    taints: ["workload=batch:NoSchedule"]
