# A good platform with webhooks, a role for pods and both kinds of groups, which the tests then break.
name: strict
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.0/24]
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1}
  own: {selfManaged: true, instanceTypes: [m7i.large], min: 2, taints: ["own:NoSchedule"]}
addons:
  loadBalancerController: {}
  istio: {gateway: internal}
