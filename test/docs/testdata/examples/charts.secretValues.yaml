charts:
  hello:
    chart: ./charts/hello
    secretValues:
      auth.password: {secret: prod/hello, key: password}
      licence: {parameter: /prod/licence}
