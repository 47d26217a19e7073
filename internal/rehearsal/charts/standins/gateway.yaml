# Stands in for the pod of Istio's gateway, which asks for the sidecar injector.
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}, sidecar.istio.io/inject: "true"}
    spec:
      tolerations: {{ toJson .Values.tolerations }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      containers: [{name: istio-proxy, image: auto}]
