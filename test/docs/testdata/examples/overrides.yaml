overrides:
  enclaves:
    path: nodes/managed/general
    type: aws_launch_template
    patch:
      enclave_options: {enabled: true}
