extends: platform.yaml
