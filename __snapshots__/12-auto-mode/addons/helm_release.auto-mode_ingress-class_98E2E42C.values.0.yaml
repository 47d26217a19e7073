drydockObjects:
  - apiVersion: "eks.amazonaws.com/v1"
    kind: "IngressClassParams"
    metadata:
      name: "auto-alb"
    spec:
      scheme: "internal"
  - apiVersion: "networking.k8s.io/v1"
    kind: "IngressClass"
    metadata:
      annotations:
        ingressclass.kubernetes.io/is-default-class: "true"
      name: "auto-alb"
    spec:
      controller: "eks.amazonaws.com/alb"
      parameters:
        apiGroup: "eks.amazonaws.com"
        kind: "IngressClassParams"
        name: "auto-alb"
#${sensitive("")}
