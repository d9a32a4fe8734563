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
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-2
  labels: {pool: cpu, kubernetes.io/hostname: cpu-2, block: b1, rack: r2}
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
  topologyName: fabric
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b2, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoSchedule}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b1, rack: r1}
spec:
  taints:
  - {key: a100, effect: NoSchedule}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels: {pool: a100, kubernetes.io/hostname: a100-2, block: b2, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoSchedule}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-3
  labels: {pool: a100, kubernetes.io/hostname: a100-3, block: b2, rack: r1}
spec:
  taints:
  - {key: a100, effect: NoSchedule}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-4
  labels: {pool: a100, kubernetes.io/hostname: a100-4, block: b2, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoSchedule}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-5
  labels: {pool: a100, kubernetes.io/hostname: a100-5, block: b2, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoSchedule}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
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
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b2, rack: r1}
spec:
  taints: []
  unschedulable: true
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-2
  labels: {pool: t4, kubernetes.io/hostname: t4-2, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-3
  labels: {pool: t4, kubernetes.io/hostname: t4-3, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-4
  labels: {pool: t4, kubernetes.io/hostname: t4-4, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-5
  labels: {pool: t4, kubernetes.io/hostname: t4-5, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 2}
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
      - {name: cpu, nominalQuota: 32}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 256Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 4, borrowingLimit: 0}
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
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 64Gi}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 8, borrowingLimit: 2}
  cohortName: left
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: BorrowingOverPreemption}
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
      - {name: memory, nominalQuota: 128G}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 8}
  cohortName: org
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
  nodeSelector: {pool: t4}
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
  namespace: red
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata:
          labels: {app: w0}
          annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 2, memory: 24G}
          tolerations:
          - {key: a100, operator: Exists}
    Worker:
      replicas: 5
      template:
        metadata:
          labels: {app: w0}
          annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 4}
          tolerations:
          - {key: a100, operator: Exists}
          runtimeClassName: sandbox
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w1
  namespace: red
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  selector:
    matchLabels: {app: w1}
  template:
    metadata:
      labels: {app: w1}
      annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
          limits: {nvidia.com/gpu: 2}
      nodeSelector: {pool: t4}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w2
  namespace: red
  labels: {app: w2, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  selector:
    matchLabels: {app: w2}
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
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w3
  namespace: red
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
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
            labels: {app: w3}
            annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 1, memory: 1Gi}
                limits: {nvidia.com/gpu: 4}
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata:
            labels: {app: w3}
            annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 2, memory: 24G}
                limits: {nvidia.com/gpu: 1}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - key: pool
                      operator: In
                      values: [a100, cpu]
                  - matchExpressions:
                    - key: rack
                      operator: In
                      values: [r1]
            runtimeClassName: sandbox
            restartPolicy: Never
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w4
  namespace: red
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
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
            labels: {app: w4}
            annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 500m}
                limits: {nvidia.com/gpu: 1}
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 1
        completions: 1
        template:
          metadata:
            labels: {app: w4}
            annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 1, memory: 24G, nvidia.com/gpu: 4}
            restartPolicy: Never
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w5
  namespace: red
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 5
  selector:
    matchLabels: {app: w5}
  template:
    metadata:
      labels: {app: w5}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 1, memory: 8Gi}
      nodeSelector: {pool: t4}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w6
  namespace: red
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  headGroupSpec:
    rayStartParams: {}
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
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: pool
                  operator: In
                  values: [a100, cpu]
              - matchExpressions:
                - key: rack
                  operator: In
                  values: [r1]
        tolerations:
        - {key: cpu, operator: Exists}
  workerGroupSpecs:
  - groupName: a
    replicas: 3
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w6}
        annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1, memory: 8Gi}
            limits: {nvidia.com/gpu: 1}
  - groupName: b
    replicas: 2
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w6}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 3, memory: 1Gi}
        tolerations:
        - {key: cpu, operator: Exists}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 3
    workerTemplate:
      metadata:
        labels: {app: w7}
        annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-group-name: pair}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 500m, memory: 8Gi}
    leaderTemplate:
      metadata:
        labels: {app: w7}
        annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-group-name: pair}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 500m, memory: 8Gi, nvidia.com/gpu: 1}
        nodeSelector: {pool: a100}
        topologySpreadConstraints:
        - labelSelector:
            matchLabels: {app: w7}
          topologyKey: rack
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
        tolerations:
        - {key: t4, operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
