identities:
  uploader:
    namespace: apps
    policies: [AmazonSQSReadOnlyAccess]
    allow:
      - actions: [s3:PutObject]
        resources: ["arn:aws:s3:::acme-uploads/*"]
