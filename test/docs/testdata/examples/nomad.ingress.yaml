nomad:
  ingress:
    scheme: public
    cidrs: [203.0.113.0/24]
    certificateArn: arn:aws:acm:us-west-2:123456789012:certificate/11111111-2222-3333-4444-555555555555
