# No nodes at all, on IPv6.
name: nodeless
region: eu-central-1

network:
  ipv6: true # dual-stack subnets, and IPv6 pods
  zones: [eu-central-1a, eu-central-1b]

cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.1/32] # admits nobody: put in your public address before a deploy to AWS

fargateProfiles:
  system:
    selectors: [{namespace: kube-system}]
  apps:
    selectors: [{namespace: default, labels: {app: hello}}]
