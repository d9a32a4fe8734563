apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3}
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
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r1}
spec:
  taints: []
  unschedulable: true
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels: {pool: a100, kubernetes.io/hostname: a100-2, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  nodeTaints: []
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: t4}
spec:
  nodeLabels: {pool: t4}
  nodeTaints: []
  tolerations:
  - {key: t4, operator: Exists}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: org}
spec:
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 2}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 4}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 8}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: right}
spec: {parentName: org}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: red}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 2, borrowingLimit: 0}
  cohortName: right
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
  queueingStrategy: StrictFIFO
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: blue}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 32, borrowingLimit: 16, lendingLimit: 16}
      - {name: memory, nominalQuota: 128G, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 0, borrowingLimit: 0, lendingLimit: 0}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 128G, borrowingLimit: 16Gi, lendingLimit: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16, borrowingLimit: 0}
  cohortName: right
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 16, borrowingLimit: 0}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16}
  cohortName: org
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
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: kata
overhead:
  podFixed: {cpu: 500m, memory: 1Gi}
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
  namespace: blue
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  selector:
    matchLabels: {app: w0}
  template:
    metadata:
      labels: {app: w0}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {memory: 1Gi}
          limits: {nvidia.com/gpu: 4}
      nodeSelector: {block: b1}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w1
  namespace: blue
  labels: {app: w1}
spec:
  replicas: 3
  selector:
    matchLabels: {app: w1}
  template:
    metadata:
      labels: {app: w1}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 3, memory: 24G}
          limits: {nvidia.com/gpu: 1}
      tolerations:
      - {key: cpu, operator: Exists}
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
    replicas: 2
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w2}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 500m, memory: 24G, nvidia.com/gpu: 2}
            initContainers:
            - name: init-0
              image: busybox:1
              resources:
                limits: {cpu: 500m}
              restartPolicy: Always
            restartPolicy: Never
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        template:
          metadata:
            labels: {app: w2}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 3}
                limits: {nvidia.com/gpu: 1}
            runtimeClassName: sandbox
            restartPolicy: Never
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w3
  namespace: blue
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w3}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 1, nvidia.com/gpu: 4}
        nodeSelector: {block: b1}
        tolerations:
        - {key: cpu, operator: Exists}
  workerGroupSpecs:
  - groupName: a
    replicas: 2
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w3}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 1, nvidia.com/gpu: 2}
        tolerations:
        - {key: cpu, operator: Exists}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w4
  namespace: blue
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata:
        labels: {app: w4}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 6}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: pool
                  operator: In
                  values: [a100]
    leaderTemplate:
      metadata:
        labels: {app: w4}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1, memory: 1Gi}
            limits: {nvidia.com/gpu: 1}
        tolerations:
        - {operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: v1
kind: Pod
metadata:
  name: w5
  namespace: blue
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
  annotations: {}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      limits: {cpu: 1}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: w5}
        topologyKey: rack
  tolerations:
  - {key: cpu, operator: Exists}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w6
  namespace: red
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 5
  selector:
    matchLabels: {app: w6}
  template:
    metadata:
      labels: {app: w6}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 2}
      nodeSelector: {block: b1}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values: [t4, a100]
            - matchExpressions:
              - key: rack
                operator: In
                values: [r1]
      tolerations:
      - {operator: Exists}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {app: w7}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 2, memory: 8Gi, nvidia.com/gpu: 1}
            tolerations:
            - {key: a100, operator: Exists}
            priorityClassName: high
            restartPolicy: Never
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w7}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 1, memory: 24G}
            restartPolicy: Never
