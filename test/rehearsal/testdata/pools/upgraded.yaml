extends: [landing-zone.yaml]
cluster: {version: "1.36"}
