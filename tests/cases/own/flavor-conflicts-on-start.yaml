# What Kueue adds to the pods can clash with what they have.
apiVersion: v1
kind: Node
metadata:
  name: host
  labels: {kubernetes.io/hostname: host, pool: a, zone: z1}
spec: {taints: [{key: gpu, value: 'yes', effect: NoSchedule}]}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a}
spec:
  nodeLabels: {pool: a}
  tolerations: [{key: gpu, operator: Exists}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: b}
spec: {nodeLabels: {zone: z1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: a, resources: [{name: cpu, nominalQuota: 8}]}]
  - coveredResources: [memory]
    flavors: [{name: b, resources: [{name: memory, nominalQuota: 8Gi}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: unrequested-group
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      nodeSelector: {zone: z2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: second-group, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1, memory: 1Gi}}
      nodeSelector: {zone: z2}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: own-pod-set-label
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  template:
    metadata: {labels: {kueue.x-k8s.io/podset: other}}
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
  name: own-workload-annotation
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  template:
    metadata: {annotations: {kueue.x-k8s.io/workload: other}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: own-queue-label, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {labels: {kueue.x-k8s.io/local-queue-name: other}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: named-node, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      nodeName: host
---
apiVersion: batch/v1
kind: Job
metadata: {name: memory-only, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 1Gi}}
