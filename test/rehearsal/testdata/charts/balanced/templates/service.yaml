apiVersion: v1
kind: Service
metadata:
  name: front
  # The controller would add this. The test takes it off.
  finalizers: [service.k8s.aws/resources]
spec:
  type: LoadBalancer
  ports: [{port: 80}]
