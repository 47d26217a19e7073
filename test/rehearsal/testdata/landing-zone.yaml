# An organisation's account, with the identities and the access that eksctl's examples have.
name: landed
region: us-west-2
account: "111122223333"
assumeRole: arn:aws:iam::111122223333:role/deployer
externalId: platform/1
sessionName: pipeline
state:
  s3:
    bucket: all-states
    keyPrefix: teams/platform
    assumeRole: arn:aws:iam::111122223333:role/state-keeper
    externalId: state/1
iam: {permissionsBoundary: arn:aws:iam::111122223333:policy/entity/boundary, path: /platform/, namePrefix: plat-}
nodeProxy: {url: "http://proxy.corp.example:3128"}
caBundle: ../../synth/testdata/ca.pem
network:
  zones: [us-west-2a, us-west-2b]
cluster:
  version: "1.35"
  roleName: plat-control-plane
  nodeAuth: awsAuth
  kmsKeyArn: arn:aws:kms:us-west-2:111122223333:key/00000000-0000-0000-0000-000000000000
  identityProvider:
    name: people
    issuerUrl: https://sso.corp.example/pool
    clientId: kubernetes
    usernameClaim: email
    requiredClaims: {corp.example/team: platform}
  access:
    deployer: {principal: "arn:aws:iam::111122223333:role/deployer", username: admin, policies: {clusterAdmin: {}}}
    person: {principal: "arn:aws:iam::111122223333:user/person", groups: [one, two]}
    developers:
      principal: arn:aws:iam::111122223333:role/developers
      policies:
        AmazonEKSAdminViewPolicy: {}
        edit: {namespaces: [default, dev-*]}
    other-nodes: {principal: "arn:aws:iam::111122223333:role/other-nodes", type: EC2_LINUX}
nodeGroups:
  managed:
    instanceTypes: [m7i.large]
    min: 1
    roleName: plat-nodes
    allow: [{actions: ["s3:GetObject"], resources: ["arn:aws:s3:::images/*"]}]
  own: {selfManaged: true, instanceTypes: [m7i.large], min: 1}
addons:
  vpcCni: {binding: podIdentity}
  kubeProxy: {version: latest}
  coredns: {version: latest}
  podIdentityAgent: {tags: {team: eks}}
  ebsCsi: {}
identities:
  given: {roleArn: "arn:aws:iam::111122223333:role/given", labels: {usage: application}}
  given-irsa: {roleArn: "arn:aws:iam::111122223333:role/given-irsa", binding: irsa}
  named:
    roleName: plat-cache
    permissionsBoundary: entity/boundary
    policies: ["arn:aws:iam::111122223333:policy/cache"]
  abroad: {targetRoleArn: "arn:aws:iam::444455556666:role/reader", disableSessionTags: true}
