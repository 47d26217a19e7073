network:
  cidr: 10.20.0.0/16
  zones: [us-west-2a, us-west-2b, us-west-2c]
  nat: perZone
  endpoints: [secretsmanager]
  flowLogs: {traffic: reject, retentionDays: 30}
