name: theirs
region: us-west-2
network:
  zones: [usw2-az1]
  existing: {vpcId: vpc-0123456789abcdef0, privateSubnets: {usw2-az1: subnet-0000000000000000a}}
nomad:
  existing: {roleArn: "arn:aws:iam::123456789012:role/nomad-clients", securityGroupId: sg-0123456789abcdef0}
  efs: {zone: usw2-az1, backup: false, throughputMiBps: 16, volumes: {data: {uid: 0}}}
