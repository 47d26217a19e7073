apiVersion: v2
name: billing
version: 0.1.0
