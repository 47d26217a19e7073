# Helm waits for it to succeed.
apiVersion: batch/v1
kind: Job
metadata:
  name: served
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: hook
          image: example.invalid/hook
