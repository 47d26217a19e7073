drydockObjects:
  - apiVersion: "eks.amazonaws.com/v1"
    kind: "NodeClass"
    metadata:
      name: "batch"
    spec:
      ephemeralStorage:
        size: "50Gi"
      role: "${aws_iam_role.auto-mode_nodes_role_829EB51D.name}"
      securityGroupSelectorTerms:
        - id: "${data.terraform_remote_state.cluster-state.outputs.cluster_security_group_id}"
      subnetSelectorTerms:
        - id: "${data.terraform_remote_state.network-state.outputs.private_subnet_ids["us-west-2a"]}"
        - id: "${data.terraform_remote_state.network-state.outputs.private_subnet_ids["us-west-2b"]}"
  - apiVersion: "karpenter.sh/v1"
    kind: "NodePool"
    metadata:
      name: "batch"
    spec:
      disruption:
        budgets:
          - nodes: "10%"
        consolidateAfter: "5m"
        consolidationPolicy: "WhenEmptyOrUnderutilized"
      limits:
        cpu: "100"
      template:
        spec:
          expireAfter: "336h"
          nodeClassRef:
            group: "eks.amazonaws.com"
            kind: "NodeClass"
            name: "batch"
          requirements:
            - key: "karpenter.sh/capacity-type"
              operator: "In"
              values:
                - "spot"
            - key: "kubernetes.io/arch"
              operator: "In"
              values:
                - "amd64"
            - key: "kubernetes.io/os"
              operator: "In"
              values:
                - "linux"
            - key: "eks.amazonaws.com/instance-category"
              operator: "In"
              values:
                - "c"
                - "m"
                - "r"
            - key: "eks.amazonaws.com/instance-hypervisor"
              operator: "In"
              values:
                - "nitro"
#${sensitive("")}
