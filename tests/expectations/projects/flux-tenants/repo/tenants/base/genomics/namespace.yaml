apiVersion: v1
kind: Namespace
metadata:
  name: genomics
  labels:
    example.com/tenant: genomics
