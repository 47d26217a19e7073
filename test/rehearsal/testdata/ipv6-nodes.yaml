# IPv6 with both kinds of group, both Linux systems, and a webhook.
name: six
region: us-west-2
protect: false
network:
  ipv6: true
  zones: [us-west-2a, us-west-2b]
  controlPlaneSubnets: true
cluster:
  version: "1.36"
  publicAccessCidrs: [203.0.113.0/24, "2001:db8::/32"]
nodeGroups:
  managed: {instanceTypes: [m7i.large], min: 1}
  rocket: {instanceTypes: [m7g.large], min: 1, os: bottlerocket}
  own: {instanceTypes: [m7i.large], min: 1, selfManaged: true}
  own-rocket: {instanceTypes: [m7i.large], min: 1, selfManaged: true, os: bottlerocket, subnets: public}
addons:
  loadBalancerController: {}
