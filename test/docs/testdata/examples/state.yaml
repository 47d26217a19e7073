state:
  s3: {bucket: acme-drydock-state, region: us-east-1, keyPrefix: platforms}
