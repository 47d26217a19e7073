greeting: Hello from Drydock
image: public.ecr.aws/docker/library/busybox:1.37.0
replicas: 2
serviceAccount:
  name: default
