# ResourceQuota over huge pages, pod-level resources and affinity across namespaces.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable:
    cpu: '16'
    memory: 64Gi
    pods: '110'
    hugepages-2Mi: 1Gi
    ephemeral-storage: 100Gi
---
apiVersion: v1
kind: Namespace
metadata: {name: pages}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: pages, namespace: pages}
spec: {hard: {hugepages-2Mi: 8Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pages, namespace: pages}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}, limits: {hugepages-2Mi: 4Mi}}
---
apiVersion: v1
kind: Namespace
metadata: {name: compute}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: compute}
spec: {hard: {requests.cpu: 4, limits.cpu: 4}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level, namespace: compute}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
      resources: {limits: {cpu: 2}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-over, namespace: compute}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
      resources: {limits: {cpu: 2}}
---
apiVersion: v1
kind: Namespace
metadata: {name: affinity}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: affinity, namespace: affinity}
spec:
  hard: {pods: 0}
  scopeSelector:
    matchExpressions: [{scopeName: CrossNamespacePodAffinity, operator: Exists}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: across, namespace: affinity}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 1
            podAffinityTerm: {topologyKey: zone, namespaces: [other]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: within, namespace: affinity}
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
metadata: {name: disk}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: disk, namespace: disk}
spec: {hard: {limits.ephemeral-storage: 1Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: disk, namespace: disk}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}, limits: {ephemeral-storage: 600Mi}}
