name: demo
region: us-east-1
network:
  cidr: 10.0.0.0/16
  zones: [use1-az1, use1-az2]
nomad:
  servers: {count: 1}
  clients: {count: 2}
  efs:
    volumes:
      cache: {uid: 999, gid: 999}
  sample: true
