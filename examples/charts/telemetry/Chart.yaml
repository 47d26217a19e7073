apiVersion: v2
name: telemetry
description: Turns on Envoy's access logs for the whole mesh; install it in istio-system
version: 0.1.0
