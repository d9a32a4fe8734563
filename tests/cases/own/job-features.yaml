# Fields of a Job that change who runs it, or how many pods it has.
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
metadata: {name: other-controller, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  managedBy: example.com/other
---
apiVersion: batch/v1
kind: Job
metadata: {name: multikueue, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  managedBy: kueue.x-k8s.io/multikueue
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-completions, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  completions: 0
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
  name: prebuilt
  labels:
    kueue.x-k8s.io/queue-name: main
    kueue.x-k8s.io/prebuilt-workload-name: absent
spec:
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
metadata: {name: manual-selector, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  manualSelector: true
  selector: {matchLabels: {app: x}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job-name-label, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {labels: {job-name: other}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: selector-alone, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {labels: {app: x}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  selector: {matchLabels: {app: x}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: template-queue, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {labels: {kueue.x-k8s.io/queue-name: Not_Valid}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
