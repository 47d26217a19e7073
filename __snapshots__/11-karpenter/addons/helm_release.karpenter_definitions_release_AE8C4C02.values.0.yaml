additionalAnnotations:
  helm.sh/resource-policy: "keep"
#${sensitive("")}
