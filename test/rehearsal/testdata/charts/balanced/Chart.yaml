apiVersion: v2
name: balanced
version: 0.1.0
