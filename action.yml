name: drydock check
description: Name the mistakes in EKS Terraform that would fail on AWS, with no credentials.
inputs:
  paths:
    description: The root modules in the order in which they are applied, one to a line; or a plan's JSON.
    default: .
  var-files:
    description: Files of variables, one to a line.
    default: ""
  sarif:
    description: A file to write the findings to as SARIF, for code scanning.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - uses: actions/cache@v4
      with:
        key: drydock-${{ runner.os }}-${{ runner.arch }}-${{ github.action_ref }}
        path: ${{ runner.temp }}/drydock
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh"'
      env:
        DRYDOCK_TOOLS: ${{ runner.temp }}/drydock/tools
        GOCACHE: ${{ runner.temp }}/drydock/build
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_VAR_FILES: ${{ inputs.var-files }}
        INPUT_SARIF: ${{ inputs.sarif }}
