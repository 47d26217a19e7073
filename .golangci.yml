version: "2"
run:
  build-tags: [engine, rehearsal, table]
  timeout: 20m
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    generated: strict
    presets: [std-error-handling]
    paths: [internal/providers/(aws|helm|kubernetes|local)/, examples/importer/generated/]
formatters:
  enable: [gofmt]
  exclusions:
    generated: strict
