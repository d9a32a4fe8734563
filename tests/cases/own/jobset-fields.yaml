# Fields of a JobSet beside its Jobs.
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
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: work-queue, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: w
    replicas: 2
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
        parallelism: 4
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: few-completions, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: w
    replicas: 2
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
        parallelism: 9
        completions: 2
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: same-names, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
  - name: w
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: managed-elsewhere
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  managedBy: example.com/other
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: zero-parallelism, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 0
        completions: 0
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {example.com/none: 1}}
