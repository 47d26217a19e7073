{{- if not .Values.stateless }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-files
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 2Gi
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels: &labels
      release: {{ .Release.Name }}
  template:
    metadata:
      labels: *labels
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: server
          image: registry.example/server:1
          resources:
            requests:
              cpu: {{ .Values.cpu | default "5m" | quote }}
      {{- if not .Values.stateless }}
      volumes:
        - name: files
          persistentVolumeClaim:
            claimName: {{ .Release.Name }}-files
      {{- end }}
