waivers:
  - rule: controller-without-role
    path: addons/charts/hello
    reason: it reads its keys from a Secret
