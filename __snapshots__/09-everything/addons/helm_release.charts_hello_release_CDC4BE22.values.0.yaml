serviceAccount:
  create: false
  name: "reporter"
