defaultRevision: "default"
#${sensitive("")}
