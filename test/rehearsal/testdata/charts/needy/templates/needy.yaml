apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec:
      tolerations: {{ .Values.tolerations | default list | toJson }}
      containers:
        - name: main
          image: none
          resources: {limits: {nvidia.com/gpu: 1}}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: {{ .Release.Name }}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ .Release.Name }}}
spec:
  storageClassName: {{ .Values.class }}
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
