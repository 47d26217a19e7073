defaultRevision: "default"
