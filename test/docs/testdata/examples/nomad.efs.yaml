nomad:
  efs:
    volumes:
      uploads: {}
      cache: {uid: 999, gid: 999}
