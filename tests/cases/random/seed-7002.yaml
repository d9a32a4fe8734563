apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: cpu}
spec: {}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r2}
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
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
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
metadata: {name: left}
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
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 0, borrowingLimit: 8}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 0, borrowingLimit: 2}
  cohortName: org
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
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16, lendingLimit: 4}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 4}
      - {name: memory, nominalQuota: 64Gi, lendingLimit: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
  cohortName: left
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: BorrowingOverPreemption}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: red}
spec: {clusterQueue: red}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: red}
spec:
  limits:
  - type: Container
    defaultRequest: {cpu: 1, memory: 1Gi}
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
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w0
  namespace: red
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata:
        labels: {app: w0}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1, memory: 8Gi}
        initContainers:
        - name: init-0
          image: busybox:1
          resources:
            requests: {cpu: 2, memory: 24G}
        tolerations:
        - {key: t4, operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: v1
kind: Pod
metadata:
  name: w1
  namespace: red
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
  annotations: {}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 500m}
      limits: {nvidia.com/gpu: 2}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: w2
  namespace: red
  labels: {app: w2, kueue.x-k8s.io/queue-name: main}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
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
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: pool
                    operator: In
                    values: [cpu, a100]
                  - key: rack
                    operator: In
                    values: [r1]
          tolerations:
          - {key: a100, operator: Exists}
    Worker:
      replicas: 2
      template:
        metadata:
          labels: {app: w2}
          annotations: {}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 2}
              limits: {nvidia.com/gpu: 2}
          tolerations:
          - {key: a100, operator: Exists}
          runtimeClassName: sandbox
          priorityClassName: high
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w3
  namespace: red
  annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata:
      labels: {app: w3}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 3}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w4
  namespace: red
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels: {app: w4}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 6, memory: 24G}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w5
  namespace: red
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata:
      labels: {app: w5}
      annotations: {}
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
      tolerations:
      - {key: a100, operator: Exists}
      restartPolicy: Never
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w6
  namespace: red
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      metadata:
        labels: {app: w6}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 1, memory: 1Gi}
    leaderTemplate:
      metadata:
        labels: {app: w6}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1}
            limits: {nvidia.com/gpu: 2}
        nodeSelector: {block: b1}
        tolerations:
        - {operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels: {app: w7}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {memory: 1Gi, nvidia.com/gpu: 2}
      restartPolicy: Never
