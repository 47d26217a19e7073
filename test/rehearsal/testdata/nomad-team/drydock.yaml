name: team
region: us-west-2
protect: false
network:
  zones: [us-west-2a, us-west-2b]
nomad:
  clients: {count: 1}
  nodePools:
    batch: {count: 1, spot: true}
  ingress:
    scheme: public
    cidrs: [198.51.100.0/24]
    certificateArn: arn:aws:acm:us-west-2:123456789012:certificate/00000000-0000-0000-0000-000000000000
  backups: {}
  namespaces:
    reports: {description: "Nightly ${reports} {{ all }}"}
  aclPolicies:
    readers:
      rules: |
        namespace "*" {
          policy = "read"
        }
    report:
      job: reports/report
      rules: |
        node {
          policy = "read"
        }
  jobs: [report.nomad.hcl]
  jobVariables:
    report: {greeting: "$(id) %{if} {{ x }} \"é\"", copies: 2}
