# What the documented rehearsals deploy. It is small, since there are many of them.
name: demo
region: us-west-2
network:
  zones: [us-west-2a, us-west-2b]
