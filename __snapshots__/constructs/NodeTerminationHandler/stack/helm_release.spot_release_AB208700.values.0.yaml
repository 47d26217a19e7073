daemonsetAffinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - key: "eks.amazonaws.com/nodegroup"
              operator: "DoesNotExist"
            - key: "karpenter.sh/nodepool"
              operator: "DoesNotExist"
            - key: "sagemaker.amazonaws.com/cluster-name"
              operator: "DoesNotExist"
            - key: "eks.amazonaws.com/compute-type"
              operator: "NotIn"
              values:
                - "fargate"
                - "auto"
                - "hybrid"
enableASGLifecycleDraining: false
enableScheduledEventDraining: false
excludeFromLoadBalancers: true
fullnameOverride: "spot-interruption-handler"
image:
  repository: "registry.example/mirror/aws-ec2/aws-node-termination-handler"
resources:
  requests:
    cpu: "10m"
    memory: "40Mi"
#${sensitive("")}
