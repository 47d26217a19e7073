# A small Nomad cluster on Graviton, with One Zone EFS and a job of your own.
name: reports
region: us-west-2

network:
  cidr: 10.40.0.0/16
  zones: [us-west-2a, us-west-2b]

nomad:
  servers: {count: 1, instanceType: m7g.medium}
  clients: {count: 1, instanceType: m7g.large, policies: [AmazonS3ReadOnlyAccess]}
  efs:
    zone: us-west-2b # the clients stay in this zone
    throughputMode: bursting
    volumes:
      cache: {uid: 999}
      site: {uid: 101, path: /www/site, permissions: "755"}
  jobs: [jobs/site.nomad.hcl]
  sample: true
