drydockObjects:
  - apiVersion: "v1"
    kind: "ResourceQuota"
    metadata:
      annotations:
        note: "{{ stays text }} and so does ${this}"
      labels:
        first: ${jsonencode(terraform_data.first.id)}
      name: "pods"
    spec:
      hard:
        pods: "50"
#${sensitive("")}
