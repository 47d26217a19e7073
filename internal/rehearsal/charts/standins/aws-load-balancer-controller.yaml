# Stands in for the controller's pods and its webhook on Services. It reads the values of the real chart that bear on those.
{{- $namespace := .Release.Namespace }}
{{- $service := "aws-load-balancer-webhook-service" }}
{{- $values := merge dict .Values }}
{{- $account := dig "serviceAccount" "name" "aws-load-balancer-controller" $values }}
{{- $tls := dict }}
{{- if .Values.keepTLSSecret }}
{{- $tls = (lookup "v1" "Secret" $namespace "aws-load-balancer-tls").data }}
{{- end }}
{{- if not $tls }}
{{- $authority := genCA "stand-in" 30 }}
{{- $pair := genSignedCert $service nil (list (printf "%s.%s.svc" $service $namespace)) 30 $authority }}
{{- $tls = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata: {name: aws-load-balancer-tls}
data: {{ toJson $tls }}
{{- if dig "serviceAccount" "create" true $values }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ quote $account }}}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $service }}
  labels: &own {app.kubernetes.io/name: aws-load-balancer-controller}
spec:
  selector: *own
  ports: [{port: 443, targetPort: {{ .Values.webhookBindPort | default 9443 }}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: aws-load-balancer-controller}
spec:
  replicas: {{ dig "replicaCount" 2 $values }}
  selector:
    matchLabels: &own {app.kubernetes.io/name: aws-load-balancer-controller}
  template:
    metadata:
      labels: *own
      # Any other value is taken to reach the pods, and so to replace them.
      annotations:
        values: {{ omit $values "replicaCount" "podDisruptionBudget" "keepTLSSecret" "serviceMutatorWebhookConfig" | toJson | sha256sum | quote }}
    spec:
      serviceAccountName: {{ quote $account }}
      tolerations: {{ toJson .Values.tolerations }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      containers: [{name: controller, image: "stand-in.invalid/controller:{{ .Chart.Version }}"}]
      volumes: [{name: cert, secret: {secretName: aws-load-balancer-tls}}]
{{- if dig "enableServiceMutatorWebhook" true $values }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: aws-load-balancer-webhook}
webhooks:
  - name: mservice.elbv2.k8s.aws
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ dig "serviceMutatorWebhookConfig" "failurePolicy" "Fail" $values }}
    clientConfig:
      caBundle: {{ get $tls "ca.crt" }}
      service: {name: {{ $service }}, namespace: {{ $namespace }}, path: /mutate-v1-service}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}]
    objectSelector:
      matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [aws-load-balancer-controller]}]
{{- end }}
