apiVersion: v2
name: copied
version: 1.2.3
