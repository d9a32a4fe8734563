environment: dev
applications:
  - {name: queues, folder: queues/overlays, namespace: research}
  - {name: jobs, folder: jobs, namespace: research}
