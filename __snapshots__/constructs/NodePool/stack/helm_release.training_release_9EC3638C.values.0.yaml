drydockObjects:
  - apiVersion: "karpenter.k8s.aws/v1"
    kind: "EC2NodeClass"
    metadata:
      name: "training"
    spec:
      amiFamily: "AL2023"
      amiSelectorTerms:
        - id: "${terraform_data.training_x86_64_image_B17EC857.input}"
      associatePublicIPAddress: false
      blockDeviceMappings:
        - deviceName: "/dev/xvda"
          ebs:
            deleteOnTermination: true
            encrypted: true
            volumeSize: "100Gi"
            volumeType: "gp3"
      instanceProfile: "${aws_iam_instance_profile.launcher_nodes_profile_B104896E.name}"
      kubelet:
        maxPods: 50
      metadataOptions:
        httpEndpoint: "enabled"
        httpPutResponseHopLimit: 1
        httpTokens: "required"
      securityGroupSelectorTerms:
        - id: "sg-00000000000000001"
      subnetSelectorTerms:
        - id: "subnet-0000000000000000a"
      tags:
        team: "ml"
      userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"DRYDOCK\"\n\n--DRYDOCK\nContent-Type: text/x-shellscript\n\n#!/bin/bash\necho ${HOME}\n\n--DRYDOCK--\n"
  - apiVersion: "karpenter.sh/v1"
    kind: "NodePool"
    metadata:
      name: "training"
    spec:
      disruption:
        budgets:
          - nodes: "1"
        consolidateAfter: "Never"
        consolidationPolicy: "WhenEmptyOrUnderutilized"
      limits:
        cpu: "1000"
        memory: "4096Gi"
      template:
        metadata:
          labels:
            aws.amazon.com/neuron.present: "true"
            team: "ml"
        spec:
          expireAfter: "Never"
          nodeClassRef:
            group: "karpenter.k8s.aws"
            kind: "EC2NodeClass"
            name: "training"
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
            - key: "karpenter.k8s.aws/instance-category"
              operator: "In"
              values:
                - "trn"
            - key: "karpenter.k8s.aws/instance-hypervisor"
              operator: "In"
              values:
                - "nitro"
      weight: 5
#${sensitive("")}
