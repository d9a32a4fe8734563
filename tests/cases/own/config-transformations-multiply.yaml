# Transformations that multiply, chain or meet defaults.
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job, pod]}
resources:
  transformations:
  - input: example.com/mem
    strategy: Replace
    multiplyBy: example.com/vgpu
    outputs: {example.com/total: 1}
  - input: example.com/a
    strategy: Replace
    outputs: {example.com/b: 2}
  - input: example.com/b
    strategy: Replace
    outputs: {example.com/total: 3}
  - {input: memory, strategy: Replace}
  - input: example.com/kept
    strategy: Retain
    multiplyBy: example.com/vgpu
    outputs: {cpu: 100m}
---
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable:
    cpu: '16'
    memory: 64Gi
    pods: '110'
    example.com/mem: '100'
    example.com/vgpu: '8'
    example.com/a: '8'
    example.com/b: '8'
    example.com/kept: '8'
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
  - coveredResources: [cpu, example.com/vgpu, example.com/total, example.com/kept]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: example.com/vgpu, nominalQuota: 8}
      - {name: example.com/total, nominalQuota: 20}
      - {name: example.com/kept, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata: {name: multiplied, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 1}
          limits: {example.com/mem: 10, example.com/vgpu: 2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 1}
          limits: {example.com/mem: 10, example.com/vgpu: 3}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-multiplier, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}, limits: {example.com/mem: 10}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: not-chained, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}, limits: {example.com/a: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: dropped, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1, memory: 1Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: retained, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 1}
          limits: {example.com/kept: 2, example.com/vgpu: 2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero-multiplier, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 1}
          limits: {example.com/mem: 30, example.com/vgpu: 0}
