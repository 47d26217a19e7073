# Only an API server knows that this port is out of range.
apiVersion: v1
kind: Service
metadata:
  name: broken
spec:
  ports:
    - port: 70000
