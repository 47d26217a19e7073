cluster:
  version: "1.36"
  access:
    admins: {principal: "arn:aws:iam::123456789012:role/admins", policy: clusterAdmin}
    developers: {principal: "arn:aws:iam::123456789012:role/developers", policy: edit, namespaces: [apps]}
