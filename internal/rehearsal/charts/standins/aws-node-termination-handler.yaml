# Stands in for the termination handler's pods, so that it shows which nodes get one.
{{- if not .Values.enableSqsTerminationDraining }}
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: {{ .Release.Name }}}
spec:
  selector:
    matchLabels: {app.kubernetes.io/instance: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app.kubernetes.io/instance: {{ .Release.Name }}, k8s-app: aws-node-termination-handler}
    spec:
      hostNetwork: true
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/os: linux}
      affinity: {{ toJson .Values.daemonsetAffinity }}
      tolerations: [{operator: Exists}]
      containers: [{name: handler, image: handler}]
{{- end }}
