extends: [karpenter.yaml]
iam: {permissionsBoundary: workloads, path: /platform/, namePrefix: plat-}
kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555
nodeProxy: {url: "http://proxy.corp.example:3128"}
caBundle: ../../../synth/testdata/ca.pem
addons:
  karpenter: {binding: irsa}
