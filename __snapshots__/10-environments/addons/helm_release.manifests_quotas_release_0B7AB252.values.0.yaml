drydockObjects:
  - apiVersion: "v1"
    kind: "ResourceQuota"
    metadata:
      annotations:
        note: "{{ stays text }} and so does ${this}"
      name: "pods"
    spec:
      hard:
        pods: "50"
#${sensitive("")}
