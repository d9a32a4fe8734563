# Amounts below the unit that Kueue counts in.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110', example.com/unit: '100'}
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
  - coveredResources: [cpu, memory, example.com/unit]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: '1'}
      - {name: memory, nominalQuota: '1000'}
      - {name: example.com/unit, nominalQuota: 2500m}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata: {name: micro, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 333333u}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: milli, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 333m}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: milli-bytes, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 333100m}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-halves, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 500500m}}
      initContainers:
      - name: s
        image: registry.example/app:1
        restartPolicy: Always
        resources: {requests: {memory: 499500m}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: quota-rounds-up, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {limits: {example.com/unit: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: exponent, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: "1e-1", memory: "1e3"}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: vast, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 7Ei}}
