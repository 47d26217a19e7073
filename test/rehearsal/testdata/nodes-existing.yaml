name: settings
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
  existing:
    vpcId: vpc-0123456789abcdef0
    privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}
    morePrivateSubnets: {us-west-2a: [subnet-0000001a, subnet-0000002a]}
    controlPlaneSubnets: {us-west-2a: subnet-0000003a, us-west-2b: subnet-0000003b}
cluster: {version: "1.35", publicAccessCidrs: [203.0.113.0/24]}
nodeGroups:
  open:
    groupName: open
    instanceTypes: [m7i.large]
    min: 1
    subnetIds: [subnet-0000001a, subnet-0000002a]
    allowFrom:
      ssh: {ports: [22], securityGroupIds: [sg-0123456789abcdef0]}
  theirs:
    instanceTypes: [m7i.large]
    min: 1
    launchTemplate: {id: lt-0123456789abcdef0, version: 2, setsImage: true}
  classic: {selfManaged: true, instanceTypes: [m7i.large], min: 1}
overrides:
  balanced: {path: nodes/self-managed/classic, type: aws_autoscaling_group, patch: {load_balancers: [legacy]}}
