registries:
  acme:
    url: oci://registry.example.com
    username: deployer
    password: {secret: prod/registry}
charts:
  shop: {chart: "oci://registry.example.com/charts/shop", version: 1.2.3}
