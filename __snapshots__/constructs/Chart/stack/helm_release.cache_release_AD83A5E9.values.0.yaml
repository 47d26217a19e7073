enabled: "yes"
sizes:
  - 1
  - 2
template: "${name}"
#${sensitive("")}
