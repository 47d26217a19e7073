apiVersion: v2
name: needy
version: 1.0.0
