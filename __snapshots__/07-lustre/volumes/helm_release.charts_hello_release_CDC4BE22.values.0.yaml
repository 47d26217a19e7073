serviceAccount:
  create: false
  name: "reporter"
#${sensitive("")}
