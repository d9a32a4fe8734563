apiVersion: v2
name: queues
version: 1.0.0
