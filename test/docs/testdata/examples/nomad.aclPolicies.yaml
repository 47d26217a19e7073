nomad:
  aclPolicies:
    readers:
      description: Sees the jobs
      rules: |
        namespace "default" {
          policy = "read"
        }
