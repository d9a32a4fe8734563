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
  taints:
  - {key: cpu, effect: NoSchedule}
  unschedulable: true
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b1, rack: r2}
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
spec: {}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels: {pool: a100, kubernetes.io/hostname: a100-1, block: b1, rack: r1}
spec:
  taints:
  - {key: a100, effect: NoExecute}
  unschedulable: true
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels: {pool: a100, kubernetes.io/hostname: a100-2, block: b1, rack: r1}
spec:
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-3
  labels: {pool: a100, kubernetes.io/hostname: a100-3, block: b1, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-4
  labels: {pool: a100, kubernetes.io/hostname: a100-4, block: b1, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-5
  labels: {pool: a100, kubernetes.io/hostname: a100-5, block: b2, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  nodeTaints:
  - {key: a100, effect: NoExecute}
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
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, kubernetes.io/hostname: t4-1, block: b1, rack: r1}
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
  labels: {pool: t4, kubernetes.io/hostname: t4-2, block: b2, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-3
  labels: {pool: t4, kubernetes.io/hostname: t4-3, block: b2, rack: r2}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 8, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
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
  tolerations:
  - {key: t4, operator: Exists}
  topologyName: fabric
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: org}
spec:
  resourceGroups:
  - coveredResources: [cpu, memory, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 128G}
      - {name: pods, nominalQuota: 6}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: red}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 0, lendingLimit: 0}
      - {name: memory, nominalQuota: 128G, borrowingLimit: 128G}
      - {name: pods, nominalQuota: 20, lendingLimit: 3}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 4}
  cohortName: right
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
  queueingStrategy: StrictFIFO
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 128G}
      - {name: pods, nominalQuota: 20}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 8, lendingLimit: 2}
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 4}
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
  labels: {app: w0}
spec:
  parallelism: 7
  completions: 7
  template:
    metadata:
      labels: {app: w0}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: rack}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 1, memory: 24G, nvidia.com/gpu: 4}
      nodeSelector: {block: b1}
      tolerations:
      - {operator: Exists}
      restartPolicy: Never
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w1
  namespace: red
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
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
            labels: {app: w1}
            annotations: {kueue.x-k8s.io/podset-preferred-topology: block, kueue.x-k8s.io/podset-slice-required-topology: rack,
              kueue.x-k8s.io/podset-slice-size: '2'}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 1, memory: 1Gi}
            tolerations:
            - {operator: Exists}
            priorityClassName: high
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {app: w1}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 3, nvidia.com/gpu: 4}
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
          annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-group-name: pair}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 1, memory: 1Gi}
          tolerations:
          - {key: cpu, operator: Exists}
    Worker:
      replicas: 4
      template:
        metadata:
          labels: {app: w2}
          annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-group-name: pair}
        spec:
          containers:
          - name: main
            image: busybox:1
            resources:
              requests: {cpu: 2}
              limits: {nvidia.com/gpu: 4}
          tolerations:
          - {operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w3
  namespace: red
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 8
  completions: 8
  template:
    metadata:
      labels: {app: w3}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: rack, kueue.x-k8s.io/podset-slice-required-topology: rack, kueue.x-k8s.io/podset-slice-size: '1'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 500m, memory: 1Gi}
          limits: {nvidia.com/gpu: 4}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values: [t4]
            - matchExpressions:
              - key: rack
                operator: In
                values: [r1]
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: w4
  namespace: red
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-required-topology: block, kueue.x-k8s.io/podset-slice-required-topology: block, kueue.x-k8s.io/podset-slice-size: '1'}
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
      limits: {cpu: 2, memory: 8Gi}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w5
  namespace: red
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w5}
        annotations: {kueue.x-k8s.io/podset-required-topology: rack}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 3, memory: 24G}
        nodeSelector: {pool: cpu}
        runtimeClassName: sandbox
  workerGroupSpecs:
  - groupName: a
    replicas: 3
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w5}
        annotations: {kueue.x-k8s.io/podset-required-topology: rack, kueue.x-k8s.io/podset-slice-required-topology: rack,
          kueue.x-k8s.io/podset-slice-size: '1'}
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
                  values: [a100, t4]
        tolerations:
        - {operator: Exists}
  - groupName: b
    replicas: 1
    maxReplicas: 9
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w5}
        annotations: {kueue.x-k8s.io/podset-required-topology: block, kueue.x-k8s.io/podset-slice-required-topology: block,
          kueue.x-k8s.io/podset-slice-size: '1'}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 3}
        tolerations:
        - {key: t4, operator: Exists}
        runtimeClassName: sandbox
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
        annotations: {kueue.x-k8s.io/podset-required-topology: rack}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 2}
            limits: {nvidia.com/gpu: 1}
        tolerations:
        - {operator: Exists}
    leaderTemplate:
      metadata:
        labels: {app: w6}
        annotations: {kueue.x-k8s.io/podset-required-topology: block, kueue.x-k8s.io/podset-slice-required-topology: block,
          kueue.x-k8s.io/podset-slice-size: '1'}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 500m, memory: 8Gi}
        tolerations:
        - {key: a100, operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w7
  namespace: red
  annotations: {kueue.x-k8s.io/job-min-parallelism: '6'}
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 7
  completions: 7
  template:
    metadata:
      labels: {app: w7}
      annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 500m, memory: 24G}
      tolerations:
      - {operator: Exists}
      runtimeClassName: sandbox
      restartPolicy: Never
