drydockObjects:
  - apiVersion: "karpenter.k8s.aws/v1"
    kind: "EC2NodeClass"
    metadata:
      name: "gpu"
    spec:
      amiFamily: "Bottlerocket"
      amiSelectorTerms:
        - id: "${terraform_data.node-pools_gpu_x86_64_image_3C3E42F7.input}"
      associatePublicIPAddress: false
      blockDeviceMappings:
        - deviceName: "/dev/xvda"
          ebs:
            deleteOnTermination: true
            encrypted: true
            volumeSize: "4Gi"
            volumeType: "gp3"
        - deviceName: "/dev/xvdb"
          ebs:
            deleteOnTermination: true
            encrypted: true
            volumeSize: "100Gi"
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
      name: "gpu"
    spec:
      disruption:
        budgets:
          - nodes: "10%"
        consolidateAfter: "5m"
        consolidationPolicy: "WhenEmptyOrUnderutilized"
      limits:
        cpu: "32"
      template:
        metadata:
          labels:
            nvidia.com/gpu.present: "true"
        spec:
          expireAfter: "720h"
          nodeClassRef:
            group: "karpenter.k8s.aws"
            kind: "EC2NodeClass"
            name: "gpu"
          requirements:
            - key: "karpenter.sh/capacity-type"
              operator: "In"
              values:
                - "on-demand"
            - key: "kubernetes.io/arch"
              operator: "In"
              values:
                - "amd64"
            - key: "kubernetes.io/os"
              operator: "In"
              values:
                - "linux"
            - key: "node.kubernetes.io/instance-type"
              operator: "In"
              values:
                - "g6.xlarge"
                - "g6.2xlarge"
          taints:
            - effect: "NoSchedule"
              key: "nvidia.com/gpu"
#${sensitive("")}
