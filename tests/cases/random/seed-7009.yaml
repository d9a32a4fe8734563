apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: fabric}
spec:
  levels:
  - {nodeLabel: rack}
  - {nodeLabel: kubernetes.io/hostname}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 3}
  allocatable: {cpu: 16, memory: 64Gi, pods: 3}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-2
  labels: {pool: cpu, kubernetes.io/hostname: cpu-2, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-3
  labels: {pool: cpu, kubernetes.io/hostname: cpu-3, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-4
  labels: {pool: cpu, kubernetes.io/hostname: cpu-4, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-5
  labels: {pool: cpu, kubernetes.io/hostname: cpu-5, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: cpu}
spec:
  nodeLabels: {pool: cpu}
  tolerations:
  - {key: cpu, operator: Exists}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  topologyName: fabric
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b1, rack: r1}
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
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-2
  labels: {pool: t4, kubernetes.io/hostname: t4-2, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-3
  labels: {pool: t4, kubernetes.io/hostname: t4-3, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-4
  labels: {pool: t4, kubernetes.io/hostname: t4-4, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: t4}
spec:
  nodeLabels: {pool: t4}
  nodeTaints: []
  topologyName: fabric
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: org}
spec: {}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: left}
spec:
  parentName: org
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 64Gi, borrowingLimit: 16Gi, lendingLimit: 64Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: red}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8, borrowingLimit: 8}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 256Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16, borrowingLimit: 2}
  cohortName: left
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: BorrowingOverPreemption}
  queueingStrategy: StrictFIFO
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: blue}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 128G}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
  cohortName: left
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 256Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
  cohortName: left
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: red}
spec: {clusterQueue: red}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: cap, namespace: red}
spec:
  hard: {pods: 3}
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
  hard: {requests.nvidia.com/gpu: 3}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: kata
overhead:
  podFixed: {cpu: 500m, memory: 1Gi}
scheduling:
  nodeSelector: {pool: cpu}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w0
  namespace: red
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  selector:
    matchLabels: {app: w0}
  template:
    metadata:
      labels: {app: w0}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-required-topology: rack,
        kueue.x-k8s.io/podset-slice-size: '1'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 500m, memory: 8Gi}
          limits: {nvidia.com/gpu: 2}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
      - name: init-1
        image: busybox:1
        resources:
          limits: {cpu: 1}
      runtimeClassName: sandbox
---
apiVersion: v1
kind: Pod
metadata:
  name: w1
  namespace: red
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-preferred-topology: rack}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 6}
  nodeSelector: {pool: t4}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: w1}
        topologyKey: rack
  topologySpreadConstraints:
  - labelSelector:
      matchLabels: {app: w1}
    topologyKey: rack
    maxSkew: 1
    whenUnsatisfiable: DoNotSchedule
  priorityClassName: high
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w2
  namespace: blue
  labels: {app: w2, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata:
      labels: {app: w2}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 3, memory: 1Gi}
      tolerations:
      - {operator: Exists}
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: w3
  namespace: blue
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-slice-required-topology: rack, kueue.x-k8s.io/podset-slice-size: '1'}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 1, memory: 24G}
      limits: {nvidia.com/gpu: 1}
  nodeSelector: {block: b1}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: pool
            operator: NotIn
            values: [a100]
          - key: rack
            operator: In
            values: [r1]
  priorityClassName: absent
---
apiVersion: v1
kind: Pod
metadata:
  name: w4
  namespace: blue
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-slice-required-topology: rack, kueue.x-k8s.io/podset-slice-size: '1'}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      limits: {memory: 24G, nvidia.com/gpu: 4}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: pool
            operator: In
            values: [cpu]
          - key: rack
            operator: In
            values: [r1]
  tolerations:
  - {operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w5
  namespace: blue
  annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}
  labels: {app: w5}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      labels: {app: w5}
      annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 3, memory: 24G}
          limits: {nvidia.com/gpu: 1}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          requests: {cpu: 3, memory: 8Gi}
        restartPolicy: Always
      - name: init-1
        image: busybox:1
        resources:
          requests: {cpu: 2, memory: 24G}
        restartPolicy: Always
      runtimeClassName: sandbox
      restartPolicy: Never
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: w6
  namespace: blue
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {app: w6}
          annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-group-name: pair}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 1}
              limits: {nvidia.com/gpu: 1}
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - labelSelector:
                  matchLabels: {app: w6}
                topologyKey: rack
          tolerations:
          - {operator: Exists}
    Worker:
      replicas: 3
      template:
        metadata:
          labels: {app: w6}
          annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-group-name: pair}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 500m}
          initContainers:
          - name: init-0
            image: busybox:1
            resources:
              requests: {cpu: 2, memory: 8Gi}
            restartPolicy: Always
          - name: init-1
            image: busybox:1
            resources:
              requests: {cpu: 6, memory: 8Gi}
            restartPolicy: Always
          topologySpreadConstraints:
          - labelSelector:
              matchLabels: {app: w6}
            topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata:
      labels: {app: w7}
      annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 3, memory: 24G, nvidia.com/gpu: 4}
      nodeSelector: {pool: a100}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: NotIn
                values: [a100]
            - matchExpressions:
              - key: rack
                operator: In
                values: [r1]
      restartPolicy: Never
