ignoreTags:
  keys: [last-scanned]
  prefixes: [org/]
