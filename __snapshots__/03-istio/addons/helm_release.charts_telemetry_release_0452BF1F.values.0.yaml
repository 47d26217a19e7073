accessLogs: true
#${sensitive("")}
