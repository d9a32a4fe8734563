# Object counts that stop what a controller or Kueue makes.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110', nvidia.com/gpu: '8'}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: v1
kind: Namespace
metadata: {name: sets}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: sets, namespace: sets}
spec: {hard: {count/replicasets.apps: 0}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: no-replica-set, namespace: sets}
spec:
  replicas: 1
  selector: {matchLabels: {app: no-replica-set}}
  template:
    metadata: {labels: {app: no-replica-set}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Namespace
metadata: {name: jobs}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: jobs, namespace: jobs}
spec: {hard: {count/jobs.batch: 0}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: no-job, namespace: jobs}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: v1
kind: Namespace
metadata: {name: pods}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: pods, namespace: pods}
spec: {hard: {pods: 2}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: pods}
spec: {clusterQueue: main}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: some
  namespace: pods
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 3
  selector: {matchLabels: {app: some}}
  template:
    metadata: {labels: {app: some}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: some
  namespace: pods
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 3
  selector: {matchLabels: {app: some}}
  template:
    metadata: {labels: {app: some}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: shrunk
  namespace: pods
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}
spec:
  parallelism: 12
  completions: 12
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
