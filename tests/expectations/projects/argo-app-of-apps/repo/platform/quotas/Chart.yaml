apiVersion: v2
name: quotas
version: 1.0.0
