# Jobs and Ray clusters that ask to be elastic.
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
apiVersion: batch/v1
kind: Job
metadata:
  name: elastic
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  parallelism: 3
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
  name: over
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  parallelism: 9
  completions: 9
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
  name: no-pods
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  parallelism: 0
  completions: 0
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: autoscaled
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  enableInTreeAutoscaling: true
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: not-supported
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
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
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: not-supported
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  replicas: 1
  selector: {matchLabels: {app: not-supported}}
  template:
    metadata: {labels: {app: not-supported}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: capital
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'True'}
spec:
  parallelism: 2
  completions: 2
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
metadata: {name: unqueued, annotations: {kueue.x-k8s.io/elastic-job: 'true'}}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
