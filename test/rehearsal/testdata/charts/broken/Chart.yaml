apiVersion: v2
name: broken
version: 1.2.3
