apiVersion: apps/v1
kind: Deployment
metadata: {name: built-in}
spec:
  selector: {matchLabels: {app: built-in}}
  template:
    metadata: {labels: {app: built-in}}
    spec:
      nodeSelector: {karpenter.sh/nodepool: general-purpose}
      containers: [{name: main, image: registry.example/built-in:1}]
