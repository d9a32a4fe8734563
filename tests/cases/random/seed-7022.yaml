apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: fabric}
spec:
  levels:
  - {nodeLabel: block}
  - {nodeLabel: rack}
  - {nodeLabel: kubernetes.io/hostname}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b1, rack: r1}
spec:
  taints:
  - {key: cpu, effect: NoSchedule}
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: cpu}
spec:
  nodeLabels: {pool: cpu}
  topologyName: fabric
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels: {pool: a100, kubernetes.io/hostname: a100-2, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-3
  labels: {pool: a100, kubernetes.io/hostname: a100-3, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-4
  labels: {pool: a100, kubernetes.io/hostname: a100-4, block: b1, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-5
  labels: {pool: a100, kubernetes.io/hostname: a100-5, block: b1, rack: r2}
spec:
  taints: []
  unschedulable: true
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
  allocatable: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  nodeTaints: []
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
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-2
  labels: {pool: t4, kubernetes.io/hostname: t4-2, block: b1, rack: r1}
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
  tolerations:
  - {key: t4, operator: Exists}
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
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 64, borrowingLimit: 16}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8, borrowingLimit: 0, lendingLimit: 8}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 8, borrowingLimit: 16}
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
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 16, borrowingLimit: 4, lendingLimit: 8}
      - {name: memory, nominalQuota: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 0, borrowingLimit: 8, lendingLimit: 0}
  cohortName: left
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 16, lendingLimit: 8}
      - {name: memory, nominalQuota: 64Gi, borrowingLimit: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 0}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 64, borrowingLimit: 0}
      - {name: memory, nominalQuota: 128G, borrowingLimit: 16Gi, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8, borrowingLimit: 8, lendingLimit: 4}
      - {name: memory, nominalQuota: 128G, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8, borrowingLimit: 2, lendingLimit: 0}
  cohortName: left
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: red}
spec: {clusterQueue: red}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: kata
overhead:
  podFixed: {cpu: 500m, memory: 1Gi}
scheduling:
  nodeSelector: {pool: a100}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: apps/v1
kind: StatefulSet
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
      annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 1, memory: 8Gi}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          limits: {cpu: 1}
        restartPolicy: Always
      - name: init-1
        image: busybox:1
        resources:
          requests: {cpu: 6, memory: 8Gi}
      nodeSelector: {block: b1}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: w0}
            topologyKey: kubernetes.io/hostname
      tolerations:
      - {key: a100, operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w1
  namespace: red
  labels: {app: w1}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      labels: {app: w1}
      annotations: {kueue.x-k8s.io/podset-required-topology: rack}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 1, nvidia.com/gpu: 1}
      tolerations:
      - {key: t4, operator: Exists}
      restartPolicy: Never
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
          annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 500m, memory: 1Gi}
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - labelSelector:
                  matchLabels: {app: w2}
                topologyKey: kubernetes.io/hostname
          tolerations:
          - {operator: Exists}
          runtimeClassName: sandbox
    Worker:
      replicas: 3
      template:
        metadata:
          labels: {app: w2}
          annotations: {}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              limits: {cpu: 1}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: pool
                    operator: NotIn
                    values: [t4]
                  - key: rack
                    operator: In
                    values: [r1]
          runtimeClassName: sandbox
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w3
  namespace: red
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 5
    workerTemplate:
      metadata:
        labels: {app: w3}
        annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {nvidia.com/gpu: 1}
        nodeSelector: {pool: cpu}
        tolerations:
        - {key: cpu, operator: Exists}
    leaderTemplate:
      metadata:
        labels: {app: w3}
        annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 6}
            limits: {nvidia.com/gpu: 1}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: pool
                  operator: In
                  values: [cpu, a100]
              - matchExpressions:
                - key: rack
                  operator: In
                  values: [r1]
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w4
  namespace: red
  annotations: {kueue.x-k8s.io/job-min-parallelism: '4'}
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata:
      labels: {app: w4}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: block}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 1}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          requests: {cpu: 2}
      - name: init-1
        image: busybox:1
        resources:
          requests: {cpu: 6, memory: 24G}
      nodeSelector: {pool: t4}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: NotIn
                values: [cpu, a100]
      tolerations:
      - {key: t4, operator: Exists}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w5
  namespace: red
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 4
  selector:
    matchLabels: {app: w5}
  template:
    metadata:
      labels: {app: w5}
      annotations: {kueue.x-k8s.io/podset-required-topology: block, kueue.x-k8s.io/podset-slice-required-topology: rack, kueue.x-k8s.io/podset-slice-size: '2'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 500m, memory: 8Gi}
          limits: {nvidia.com/gpu: 1}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: w5}
            topologyKey: kubernetes.io/hostname
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w6
  namespace: red
  labels: {app: w6}
spec:
  replicas: 1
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
          requests: {cpu: 6, memory: 24G}
          limits: {nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Pod
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 1}
  tolerations:
  - {key: cpu, operator: Exists}
  runtimeClassName: sandbox
