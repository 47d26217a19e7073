# As much as can be is the user's own, in another partition: a rehearsal has to stand in for all of it.
name: given
region: cn-north-1
account: "210987654321"
profile: platform
assumeRole: arn:aws-cn:iam::210987654321:role/teams/deployer
tags: {team: "a b/c@d"}
state:
  s3: {bucket: given-state, region: cn-northwest-1}
network:
  cidr: 172.16.0.0/16
  zones: [cn-north-1a, cn-north-1b]
  existing:
    vpcId: vpc-0123456789abcdef0
    privateSubnets: {cn-north-1a: subnet-0123456789abcdef0, cn-north-1b: subnet-0123456789abcdef1}
cluster:
  version: "1.36"
  privateAccessCidrs: [172.16.0.0/16]
  proxyUrl: socks5://127.0.0.1:1
  roleArn: arn:aws-cn:iam::210987654321:role/control-plane
  access:
    readers: {principal: "arn:aws-cn:iam::210987654321:role/readers", policy: view, namespaces: [apps], groups: [readers]}
nodeGroups:
  general:
    instanceTypes: [m7g.large, m6g.large]
    os: bottlerocket
    min: 1
    labels: {tier: general}
    taints: ["slow=true:PreferNoSchedule"]
    policies: ["arn:aws-cn:iam::210987654321:policy/extra", AmazonEBSCSIDriverPolicyV2]
  spot:
    selfManaged: true
    instanceTypes: [m6i.large, m5.large]
    spot: true
    os: bottlerocket
    min: 1
    max: 3
    desired: 2
    labels: {tier: spot}
    taints: ["spot:NoSchedule"]
addons:
  ebsCsi: {binding: irsa}
namespaces:
  apps: {labels: {tier: apps}}
  theirs: {existing: true, labels: {seen: "yes"}}
charts:
  copied: {chart: "oci://127.0.0.1:1/charts/copied", version: 1.2.3, namespace: apps}
  absent: {chart: absent, repository: "https://127.0.0.1:1/charts", version: 4.5.6, namespace: theirs, after: [copied]}
