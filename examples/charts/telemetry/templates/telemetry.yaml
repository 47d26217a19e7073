apiVersion: telemetry.istio.io/v1
kind: Telemetry
metadata:
  name: {{ .Release.Name }}
spec:
  accessLogging:
    - providers:
        - name: envoy
      disabled: {{ not .Values.accessLogs }}
