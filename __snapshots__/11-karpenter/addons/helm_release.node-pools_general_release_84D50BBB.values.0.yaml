drydockObjects:
  - apiVersion: "karpenter.k8s.aws/v1"
    kind: "EC2NodeClass"
    metadata:
      name: "general"
    spec:
      amiFamily: "AL2023"
      amiSelectorTerms:
        - id: "${terraform_data.node-pools_general_x86_64_image_1C8CCA8E.input}"
        - id: "${terraform_data.node-pools_general_arm64_image_28A227FB.input}"
      associatePublicIPAddress: false
      blockDeviceMappings:
        - deviceName: "/dev/xvda"
          ebs:
            deleteOnTermination: true
            encrypted: true
            volumeSize: "50Gi"
            volumeType: "gp3"
      instanceProfile: "${aws_iam_instance_profile.karpenter_nodes_profile_8FB3CD27.name}"
      metadataOptions:
        httpEndpoint: "enabled"
        httpPutResponseHopLimit: 1
        httpTokens: "required"
      securityGroupSelectorTerms:
        - id: "${data.terraform_remote_state.cluster-state.outputs.node_security_group_id}"
      subnetSelectorTerms:
        - id: "${data.terraform_remote_state.network-state.outputs.private_subnet_ids["us-east-2a"]}"
        - id: "${data.terraform_remote_state.network-state.outputs.private_subnet_ids["us-east-2b"]}"
  - apiVersion: "karpenter.sh/v1"
    kind: "NodePool"
    metadata:
      name: "general"
    spec:
      disruption:
        budgets:
          - nodes: "10%"
        consolidateAfter: "5m"
        consolidationPolicy: "WhenEmptyOrUnderutilized"
      limits:
        cpu: "200"
      template:
        spec:
          expireAfter: "720h"
          nodeClassRef:
            group: "karpenter.k8s.aws"
            kind: "EC2NodeClass"
            name: "general"
          requirements:
            - key: "karpenter.sh/capacity-type"
              operator: "In"
              values:
                - "spot"
                - "on-demand"
            - key: "kubernetes.io/arch"
              operator: "In"
              values:
                - "amd64"
                - "arm64"
            - key: "kubernetes.io/os"
              operator: "In"
              values:
                - "linux"
            - key: "karpenter.k8s.aws/instance-category"
              operator: "In"
              values:
                - "c"
                - "m"
                - "r"
            - key: "karpenter.k8s.aws/instance-hypervisor"
              operator: "In"
              values:
                - "nitro"
#${sensitive("")}
