# Helm waits for its address.
apiVersion: v1
kind: Service
metadata:
  name: copied
spec:
  type: LoadBalancer
  ports:
    - port: 80
