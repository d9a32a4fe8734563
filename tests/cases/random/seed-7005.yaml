apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: fabric}
spec:
  levels:
  - {nodeLabel: block}
  - {nodeLabel: rack}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b1, rack: r2}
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
  topologyName: fabric
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels: {pool: a100, kubernetes.io/hostname: a100-2, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-3
  labels: {pool: a100, kubernetes.io/hostname: a100-3, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  tolerations:
  - {key: a100, operator: Exists}
  topologyName: fabric
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-2
  labels: {pool: t4, kubernetes.io/hostname: t4-2, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-3
  labels: {pool: t4, kubernetes.io/hostname: t4-3, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-4
  labels: {pool: t4, kubernetes.io/hostname: t4-4, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: t4}
spec:
  nodeLabels: {pool: t4}
  nodeTaints: []
  tolerations:
  - {key: t4, operator: Exists}
  topologyName: fabric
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
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: right}
spec:
  parentName: org
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: red}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 32, borrowingLimit: 8}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 128G, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16, borrowingLimit: 4}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8}
  cohortName: right
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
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
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 64, borrowingLimit: 0}
      - {name: memory, nominalQuota: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4, borrowingLimit: 8, lendingLimit: 0}
  cohortName: left
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: BorrowingOverPreemption}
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
  hard: {requests.nvidia.com/gpu: 3}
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
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: w0
  namespace: blue
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {app: w0}
          annotations: {kueue.x-k8s.io/podset-required-topology: block}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 1, memory: 8Gi}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: pool
                    operator: In
                    values: [a100]
          topologySpreadConstraints:
          - labelSelector:
              matchLabels: {app: w0}
            topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
    Worker:
      replicas: 3
      template:
        metadata:
          labels: {app: w0}
          annotations: {kueue.x-k8s.io/podset-required-topology: block}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 1, memory: 24G}
          nodeSelector: {pool: a100}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w1
  namespace: blue
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      metadata:
        labels: {app: w1}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 2, memory: 8Gi}
        tolerations:
        - {key: cpu, operator: Exists}
    leaderTemplate:
      metadata:
        labels: {app: w1}
        annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {memory: 24G, nvidia.com/gpu: 2}
        nodeSelector: {block: b1}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: pool
                  operator: In
                  values: [cpu, t4]
              - matchExpressions:
                - key: rack
                  operator: In
                  values: [r1]
        tolerations:
        - {key: a100, operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w2
  namespace: red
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
          requests: {cpu: 1}
          limits: {nvidia.com/gpu: 1}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          requests: {cpu: 500m}
        restartPolicy: Always
      - name: init-1
        image: busybox:1
        resources:
          limits: {cpu: 3}
        restartPolicy: Always
      restartPolicy: Never
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w3
  namespace: blue
  labels: {app: w3}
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
            labels: {app: w3}
            annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 500m, memory: 24G}
            tolerations:
            - {key: cpu, operator: Exists}
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 1
        completions: 1
        template:
          metadata:
            labels: {app: w3}
            annotations: {kueue.x-k8s.io/podset-preferred-topology: rack}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 6}
            tolerations:
            - {operator: Exists}
            priorityClassName: high
            restartPolicy: Never
  - name: c
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {app: w3}
            annotations: {kueue.x-k8s.io/podset-preferred-topology: block, kueue.x-k8s.io/podset-slice-required-topology: block,
              kueue.x-k8s.io/podset-slice-size: '1'}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 500m}
                limits: {nvidia.com/gpu: 1}
            nodeSelector: {pool: cpu}
            restartPolicy: Never
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: w4
  namespace: blue
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {app: w4}
          annotations: {}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              limits: {cpu: 6, memory: 8Gi}
          initContainers:
          - name: init-0
            image: busybox:1
            resources:
              requests: {memory: 8Gi}
            restartPolicy: Always
          topologySpreadConstraints:
          - labelSelector:
              matchLabels: {app: w4}
            topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
          tolerations:
          - {key: a100, operator: Exists}
    Worker:
      replicas: 4
      template:
        metadata:
          labels: {app: w4}
          annotations: {kueue.x-k8s.io/podset-preferred-topology: block}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 1, memory: 1Gi}
              limits: {nvidia.com/gpu: 2}
          tolerations:
          - {operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w5
  namespace: blue
  annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      labels: {app: w5}
      annotations: {kueue.x-k8s.io/podset-required-topology: rack}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 3}
          limits: {nvidia.com/gpu: 2}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          requests: {cpu: 6}
        restartPolicy: Always
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values: [t4, cpu]
            - matchExpressions:
              - key: rack
                operator: In
                values: [r1]
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w6
  namespace: blue
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      labels: {app: w6}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 3, memory: 24G}
          limits: {nvidia.com/gpu: 4}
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
      tolerations:
      - {operator: Exists}
      restartPolicy: Never
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w7
  namespace: blue
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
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
            labels: {app: w7}
            annotations: {kueue.x-k8s.io/podset-required-topology: block}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 500m, memory: 1Gi}
                limits: {nvidia.com/gpu: 4}
            initContainers:
            - name: init-0
              image: busybox:1
              resources:
                requests: {}
            - name: init-1
              image: busybox:1
              resources:
                limits: {cpu: 500m, memory: 8Gi}
              restartPolicy: Always
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w7}
            annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-slice-required-topology: block,
              kueue.x-k8s.io/podset-slice-size: '2'}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 500m}
                limits: {nvidia.com/gpu: 4}
            restartPolicy: Never
