# nodes-before.yaml with the control plane in subnets of its own, no rules on its two groups, and every other setting of a group.
name: settings
region: eu-west-1
network: {zones: [eu-west-1a, eu-west-1b], controlPlaneSubnets: true}
cluster:
  version: "1.35"
  publicAccessCidrs: [203.0.113.0/24]
  logTypes: [audit]
  zonalShift: true
  tags: {tier: control}
  securityGroupIds: [sg-0123456789abcdef0]
  allowFrom:
    runners: {securityGroupIds: [sg-0123456789abcdef1], cidrs: [10.0.0.0/16, 10.200.0.0/16]}
nodeGroups:
  closing:
    instanceTypes: [m7i.large]
    min: 1
    nodeRepair: true
    repairMaxUnhealthy: 20%
    repairMaxParallel: 1
    repairOverrides: [{condition: NetworkingReady, reason: InterfaceNotUp, waitMinutes: 15, action: reboot}]
  mixed:
    selfManaged: true
    instanceTypes: [m7i.large, m6i.large]
    min: 1
    max: 4
    spot: true
    onDemandBase: 1
    onDemandPercent: 25
    spotAllocationStrategy: lowest-price
    spotPools: 3
    spotMaxPrice: 0.05
    targetGroupArns: ["arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/web/0123456789abcdef"]
  open:
    groupName: exactly-open
    instanceTypes: [m7i.large]
    min: 1
    tags: {Name: open-node, org/cost-centre: "4410"}
    diskIops: 6000
    diskThroughputMiBps: 500
    diskKmsKeyArn: arn:aws:kms:eu-west-1:123456789012:key/11111111-2222-3333-4444-555555555555
    publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g ops
    securityGroupIds: [sg-0123456789abcdef0]
    allowFrom:
      monitoring: {ports: [9100, 9400-9410], cidrs: [10.200.0.0/16]}
      ssh: {ports: [22], securityGroupIds: [sg-0123456789abcdef1], prefixListIds: [pl-0123456789abcdef0]}
      ping: {protocol: icmp, cidrs: [10.200.0.0/16]}
      peers: {protocol: all, cidrs: [10.201.0.0/16]}
  theirs:
    instanceTypes: [m7i.large]
    min: 1
    launchTemplate: {id: lt-0123456789abcdef0, version: 3, setsInstanceType: true}
