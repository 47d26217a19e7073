network:
  zones: [us-west-2a, us-west-2b]
  existing:
    vpcId: vpc-0123456789abcdef0
    privateSubnets:
      us-west-2a: subnet-0123456789abcdef0
      us-west-2b: subnet-0123456789abcdef1
