controller:
  region: "us-west-2"
  serviceAccount:
    annotations:
      eks.amazonaws.com/role-arn: "${aws_iam_role.fsx_role_4C59ED96.arn}"
    create: true
    name: "fsx-csi-controller-sa"
  tolerations:
    - key: "CriticalAddonsOnly"
      operator: "Exists"
image:
  repository: "registry.example/mirror/fsx-csi-driver/aws-fsx-csi-driver"
node:
  region: "us-west-2"
sidecars:
  livenessProbe:
    image:
      repository: "registry.example/mirror/csi-components/livenessprobe"
  nodeDriverRegistrar:
    image:
      repository: "registry.example/mirror/csi-components/csi-node-driver-registrar"
  provisioner:
    image:
      repository: "registry.example/mirror/csi-components/csi-provisioner"
  resizer:
    image:
      repository: "registry.example/mirror/csi-components/csi-resizer"
#${sensitive("")}
