# Stands in for istiod's pod and its sidecar injector, whose certificate istiod makes as it runs.
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}}
spec:
  selector: {app: {{ .Release.Name }}}
  ports: [{port: 443, targetPort: 15017}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector:
    matchLabels: &own {app: {{ .Release.Name }}}
  template:
    metadata: {labels: *own}
    spec:
      tolerations: {{ toJson .Values.tolerations }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      containers: [{name: discovery, image: "stand-in.invalid/pilot:{{ .Chart.Version }}"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: {{ .Release.Name }}-sidecar-injector}
webhooks:
  - name: namespace.sidecar-injector.istio.io
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: &injector
      service: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}, path: /inject}
    rules: &pods [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    namespaceSelector: {matchLabels: {istio-injection: enabled}}
    objectSelector:
      matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]
  - name: object.sidecar-injector.istio.io
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: *injector
    rules: *pods
    namespaceSelector:
      matchExpressions: [{key: istio-injection, operator: DoesNotExist}]
    objectSelector: {matchLabels: {sidecar.istio.io/inject: "true"}}
