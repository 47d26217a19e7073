# A good platform with webhooks, a role for pods and both kinds of groups, which the tests then break.
name: strict
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.35"
  publicAccessCidrs: [192.0.2.0/24]
  access:
    readers: {principal: "arn:aws:iam::123456789012:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Readers_0123456789abcdef", policy: view}
nodeGroups:
  general: {instanceTypes: [m7i.large], min: 1, zones: [us-west-2a], capacityReservationId: cr-0000000000000000a}
  own: {selfManaged: true, instanceTypes: [m7i.large], min: 2, zones: [us-west-2a], capacityReservationId: cr-0000000000000000b, labels: {pool: system}, taints: ["CriticalAddonsOnly=true:NoSchedule"]}
addons:
  ebsCsi: {}
  loadBalancerController: {}
  istio: {gateway: internal}
