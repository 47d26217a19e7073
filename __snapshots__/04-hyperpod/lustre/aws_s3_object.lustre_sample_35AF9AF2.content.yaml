Hello from S3
