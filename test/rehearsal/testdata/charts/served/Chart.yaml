apiVersion: v2
name: served
version: 1.2.3
