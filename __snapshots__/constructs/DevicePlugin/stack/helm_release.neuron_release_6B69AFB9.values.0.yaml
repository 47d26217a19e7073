devicePlugin:
  image:
    repository: "registry.example/mirror/neuron/neuron-device-plugin"
  nodeSelector:
    aws.amazon.com/neuron.present: "true"
  tolerations:
    - operator: "Exists"
npd:
  enabled: false
#${sensitive("")}
