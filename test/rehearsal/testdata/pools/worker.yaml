apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      nodeSelector: {karpenter.sh/nodepool: general}
      containers: [{name: main, image: registry.example/worker:1}]
