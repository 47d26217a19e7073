accessLogs: true
