[PARSER]
    Name containerd
    Format regex
    Regex ^(?<time>\S+) (?<stream>\S+) (?<part>\S+) (?<log>.*)$
    Time_Key time
    Time_Format %Y-%m-%dT%H:%M:%S.%L%z
