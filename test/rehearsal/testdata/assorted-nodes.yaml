# Windows, Spot and Fargate beside one another. AWS combines Windows with neither IPv6 nor a range for pods.
name: assorted
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1}
  spot: {instanceTypes: [m7i.large, m6i.large], min: 2, selfManaged: true, spot: true}
  windows: {instanceTypes: [m7i.xlarge], min: 1, os: windows, userData: "Write-Output ready"}
fargateProfiles:
  dns:
    selectors: [{namespace: kube-system, labels: {k8s-app: kube-dns}}]
    tags: {team: platform}
addons:
  ebsCsi: {}
