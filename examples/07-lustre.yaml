# FSx for Lustre on ordinary nodes: two links to S3, a claim in each of two namespaces, and a chart that follows them.
name: shared
region: us-east-2
tags: {team: research}

network:
  zones: [us-east-2a, us-east-2b]

cluster:
  version: "1.36"
  publicAccessCidrs: [192.0.2.1/32] # admits nobody: put in your public address before a deploy to AWS

nodeGroups:
  general:
    instanceTypes: [m7i.xlarge]
    zones: [us-east-2a] # where the file system is
    min: 2

lustre:
  capacityGiB: 2400
  repositories:
    datasets:
      export: [] # read only: nothing written here goes back to S3
    checkpoints: {}
  claims: [research/lustre, default/lustre]
  driver:
    dynamicProvisioning: true # claims of the class lustre-scratch get file systems of their own

namespaces:
  research: {}

identities:
  reporter:
    namespace: research
    allow:
      - actions: [cloudwatch:PutMetricData]
        resources: ["*"]

charts:
  hello:
    chart: ./charts/hello
    identity: reporter
    after: [lustre] # as any chart that mounts a claim must
