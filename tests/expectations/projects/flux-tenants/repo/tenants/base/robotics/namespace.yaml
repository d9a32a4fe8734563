apiVersion: v1
kind: Namespace
metadata:
  name: robotics
  labels:
    example.com/tenant: robotics
