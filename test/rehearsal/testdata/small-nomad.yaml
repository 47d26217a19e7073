name: small
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
nomad:
  servers: {count: 1}
  clients: {count: 1}
