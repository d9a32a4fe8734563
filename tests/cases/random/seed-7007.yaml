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
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b2, rack: r2}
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
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b2, rack: r2}
spec:
  taints: []
  unschedulable: true
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110}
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
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
  allocatable: {cpu: 16, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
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
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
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
metadata: {name: left}
spec: {parentName: org}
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
      - {name: cpu, nominalQuota: 4, lendingLimit: 4}
      - {name: memory, nominalQuota: 64Gi, lendingLimit: 16Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16, lendingLimit: 0}
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 8}
  cohortName: left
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
      - {name: cpu, nominalQuota: 32, lendingLimit: 8}
      - {name: memory, nominalQuota: 128G}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 4}
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 8, borrowingLimit: 16}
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
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 64Gi, borrowingLimit: 64Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
  cohortName: left
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: PreemptionOverBorrowing}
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
apiVersion: batch/v1
kind: Job
metadata:
  name: w0
  namespace: red
  annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata:
      labels: {app: w0}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: rack}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {memory: 1Gi}
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: w1
  namespace: blue
  labels: {app: w1}
  annotations: {kueue.x-k8s.io/podset-required-topology: rack}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      limits: {cpu: 2, memory: 24G, nvidia.com/gpu: 1}
  initContainers:
  - name: init-0
    image: busybox:1
    resources:
      requests: {}
    restartPolicy: Always
  - name: init-1
    image: busybox:1
    resources:
      requests: {cpu: 3, memory: 8Gi}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w2
  namespace: red
  labels: {app: w2, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 3
    workerTemplate:
      metadata:
        labels: {app: w2}
        annotations: {kueue.x-k8s.io/podset-preferred-topology: block, kueue.x-k8s.io/podset-group-name: pair}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 1, memory: 8Gi, nvidia.com/gpu: 4}
        tolerations:
        - {key: cpu, operator: Exists}
    leaderTemplate:
      metadata:
        labels: {app: w2}
        annotations: {kueue.x-k8s.io/podset-preferred-topology: block, kueue.x-k8s.io/podset-group-name: pair}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 500m, memory: 8Gi}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: v1
kind: Pod
metadata:
  name: w3
  namespace: red
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-required-topology: block}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 6}
      limits: {nvidia.com/gpu: 1}
  priorityClassName: absent
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: w4
  namespace: red
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {app: w4}
          annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-group-name: pair}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              limits: {cpu: 3}
          runtimeClassName: sandbox
    Worker:
      replicas: 4
      template:
        metadata:
          labels: {app: w4}
          annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-group-name: pair}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              limits: {cpu: 500m, nvidia.com/gpu: 1}
          tolerations:
          - {key: t4, operator: Exists}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w5
  namespace: blue
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata:
        labels: {app: w5}
        annotations: {kueue.x-k8s.io/podset-required-topology: rack}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 3}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w6
  namespace: blue
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata:
      labels: {app: w6}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {memory: 1Gi}
          limits: {nvidia.com/gpu: 1}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w7
  namespace: blue
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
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
          requests: {cpu: 6}
      restartPolicy: Never
