name: pools
region: us-west-2
tags: {team: platform}
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35", publicAccessCidrs: [203.0.113.0/24]}
