# Every stack at once: EKS with both kinds of nodes and its add-ons, HyperPod with Lustre, and Nomad with EFS.
name: everything
region: us-west-2
tags: {team: platform}

network:
  cidr: 10.90.0.0/16
  zones: [usw2-az1, usw2-az2]
  flowLogs: {traffic: reject}

cluster:
  version: "1.35" # with no publicAccessCidrs, deploy from inside the VPC

nodeGroups:
  system:
    instanceTypes: [m7g.xlarge]
    min: 2
    max: 4
  batch:
    selfManaged: true
    os: bottlerocket
    spot: true
    instanceTypes: [c7i.xlarge, c6i.xlarge]
    min: 1
    max: 10
    taints: ["workload=batch:NoSchedule"]

hyperpod:
  instanceGroups:
    training: {instanceType: ml.g5.8xlarge, count: 2}

lustre:
  repositories:
    data: {}
  claims: [apps/datasets]
  sample: true

addons:
  ebsCsi: {}
  metricsServer: {}
  clusterAutoscaler: {}
  loadBalancerController: {}
  istio: {inject: [apps], gateway: internal}

namespaces:
  apps: {}

identities:
  reporter:
    namespace: apps
    allow:
      - actions: [cloudwatch:PutMetricData]
        resources: ["*"]

charts:
  hello:
    chart: ./charts/hello
    identity: reporter

nomad:
  servers: {count: 1}
  clients: {count: 1}
  efs:
    volumes:
      cache: {uid: 999, gid: 999}
  sample: true
