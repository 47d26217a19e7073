cluster:
  version: "1.36"
  allowFrom:
    runners: {securityGroupIds: [sg-0123456789abcdef0]}
