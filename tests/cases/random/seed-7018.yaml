apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: fabric}
spec:
  levels:
  - {nodeLabel: kubernetes.io/hostname}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: cpu}
spec:
  nodeLabels: {pool: cpu}
  nodeTaints: []
  tolerations:
  - {key: cpu, operator: Exists}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  nodeTaints: []
  topologyName: fabric
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-2
  labels: {pool: t4, kubernetes.io/hostname: t4-2, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-3
  labels: {pool: t4, kubernetes.io/hostname: t4-3, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: t4}
spec:
  nodeLabels: {pool: t4}
  topologyName: fabric
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: left}
spec: {parentName: org}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: right}
spec:
  parentName: org
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu, pods]
    flavors:
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 32}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 8}
      - {name: pods, nominalQuota: 20, lendingLimit: 6}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: red}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 32}
      - {name: memory, nominalQuota: 64Gi, lendingLimit: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
      - {name: pods, nominalQuota: 6}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 32}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 16}
      - {name: pods, nominalQuota: 20}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 16, borrowingLimit: 0}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 0}
      - {name: pods, nominalQuota: 20, lendingLimit: 3}
  cohortName: right
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: blue}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 64, lendingLimit: 4}
      - {name: memory, nominalQuota: 64Gi, borrowingLimit: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8, borrowingLimit: 2}
      - {name: pods, nominalQuota: 20, borrowingLimit: 20}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 64, borrowingLimit: 0}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 4}
      - {name: pods, nominalQuota: 6}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 32}
      - {name: memory, nominalQuota: 128G, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16}
      - {name: pods, nominalQuota: 20}
  cohortName: left
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8, lendingLimit: 0}
      - {name: memory, nominalQuota: 16Gi, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8}
      - {name: pods, nominalQuota: 20, lendingLimit: 3}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 32, lendingLimit: 0}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16}
      - {name: pods, nominalQuota: 20}
  cohortName: left
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: red}
spec: {clusterQueue: red}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: blue}
spec: {clusterQueue: blue}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: cap, namespace: blue}
spec:
  hard: {pods: 3}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: kata
overhead:
  podFixed: {cpu: 500m, memory: 1Gi}
scheduling:
  nodeSelector: {pool: t4}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: v1
kind: Pod
metadata:
  name: w0
  namespace: red
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname,
    kueue.x-k8s.io/podset-slice-size: '1'}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 2, memory: 24G}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: w0}
        topologyKey: rack
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w1
  namespace: blue
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w1}
        annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1}
            limits: {nvidia.com/gpu: 2}
        initContainers:
        - name: init-0
          image: busybox:1
          resources:
            requests: {cpu: 3, memory: 8Gi}
          restartPolicy: Always
        - name: init-1
          image: busybox:1
          resources:
            requests: {cpu: 6, memory: 24G}
          restartPolicy: Always
        tolerations:
        - {operator: Exists}
  workerGroupSpecs:
  - groupName: a
    replicas: 2
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w1}
        annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 3, memory: 1Gi, nvidia.com/gpu: 4}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w2
  namespace: red
  labels: {app: w2, kueue.x-k8s.io/queue-name: main}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w2}
            annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {memory: 1Gi}
            tolerations:
            - {key: cpu, operator: Exists}
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w2}
            annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 6}
            tolerations:
            - {operator: Exists}
            restartPolicy: Never
  - name: c
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w2}
            annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 1}
                limits: {nvidia.com/gpu: 1}
            restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: w3
  namespace: red
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname,
    kueue.x-k8s.io/podset-slice-size: '1'}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      limits: {cpu: 6, nvidia.com/gpu: 1}
  tolerations:
  - {key: cpu, operator: Exists}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w4
  namespace: red
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w4}
        annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {nvidia.com/gpu: 1}
  workerGroupSpecs:
  - groupName: a
    replicas: 2
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w4}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 2, memory: 1Gi}
            limits: {nvidia.com/gpu: 2}
        tolerations:
        - {key: a100, operator: Exists}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w5
  namespace: blue
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 4
  selector:
    matchLabels: {app: w5}
  template:
    metadata:
      labels: {app: w5}
      annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname,
        kueue.x-k8s.io/podset-slice-size: '3'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 6}
      tolerations:
      - {key: a100, operator: Exists}
      runtimeClassName: sandbox
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w6
  namespace: blue
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata:
      labels: {app: w6}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 500m, memory: 8Gi}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  selector:
    matchLabels: {app: w7}
  template:
    metadata:
      labels: {app: w7}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 6, memory: 1Gi, nvidia.com/gpu: 1}
