# Partial admission with completions, several pod sets and pods as a resource.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '64', memory: 64Gi, pods: '110'}}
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
  - coveredResources: [cpu, pods]
    flavors:
    - name: any
      resources: [{name: cpu, nominalQuota: 8}, {name: pods, nominalQuota: 6}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: by-pods
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}
spec:
  parallelism: 10
  completions: 10
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 100m}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: few-completions
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '4'}
spec:
  parallelism: 10
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: indexed
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations:
    kueue.x-k8s.io/job-min-parallelism: '2'
    kueue.x-k8s.io/job-completions-equal-parallelism: 'true'
spec:
  parallelism: 10
  completions: 10
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 3}}
  completionMode: Indexed
---
apiVersion: batch/v1
kind: Job
metadata:
  name: work-queue
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '+3'}
spec:
  parallelism: 10
  completions: 10
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 2}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: scheduled}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    metadata:
      labels: {kueue.x-k8s.io/queue-name: main}
      annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}
    spec:
      parallelism: 10
      completions: 10
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: one-shrinks}
spec:
  queueName: main
  podSets:
  - name: a
    count: 2
    template:
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  - name: b
    count: 10
    minCount: 1
    template:
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: both-shrink}
spec:
  queueName: main
  podSets:
  - name: a
    count: 5
    minCount: 1
    template:
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  - name: b
    count: 10
    minCount: 1
    template:
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
