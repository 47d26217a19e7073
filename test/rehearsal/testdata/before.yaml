# With after.yaml: a zone is appended, HyperPod removed, a group resized and the version raised.
name: change
region: us-west-2
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], zones: [us-west-2a], min: 1}
  own: {selfManaged: true, instanceTypes: [m7g.large], min: 1}
hyperpod:
  zone: us-west-2a
  instanceGroups:
    workers: {instanceType: ml.g5.8xlarge, count: 1}
lustre:
  capacityGiB: 1200
  repositories: {data: {}}
  claims: [default/data]
