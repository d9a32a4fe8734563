apiVersion: v2
name: team
version: 1.0.0
