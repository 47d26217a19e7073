nodeProxy:
  url: http://proxy.example.com:3128
  noProxy: [.example.com]
