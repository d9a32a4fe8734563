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
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b2, rack: r1}
spec:
  taints:
  - {key: cpu, effect: NoExecute}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b1, rack: r2}
spec:
  taints:
  - {key: cpu, effect: NoExecute}
status:
  capacity: {cpu: 16, memory: 64Gi, pods: 110}
  allocatable: {cpu: 16, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-2
  labels: {pool: cpu, kubernetes.io/hostname: cpu-2, block: b2, rack: r1}
spec:
  taints:
  - {key: cpu, effect: NoExecute}
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-3
  labels: {pool: cpu, kubernetes.io/hostname: cpu-3, block: b1, rack: r1}
spec:
  taints:
  - {key: cpu, effect: NoExecute}
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: cpu}
spec:
  nodeLabels: {pool: cpu}
  nodeTaints:
  - {key: cpu, effect: NoExecute}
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
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 8}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b1, rack: r2}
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
  topologyName: fabric
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: left}
spec:
  parentName: org
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 4}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 8}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: right}
spec:
  parentName: org
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 16, lendingLimit: 4}
      - {name: memory, nominalQuota: 64Gi, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4, lendingLimit: 0}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 64, borrowingLimit: 64, lendingLimit: 64}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 2, borrowingLimit: 0}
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
      - {name: cpu, nominalQuota: 16, lendingLimit: 4}
      - {name: memory, nominalQuota: 16Gi, borrowingLimit: 128G, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4, lendingLimit: 0}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 128G}
      - {name: nvidia.com/gpu, nominalQuota: 16}
  cohortName: org
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: PreemptionOverBorrowing}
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
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 256Gi, borrowingLimit: 128G, lendingLimit: 16Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 32}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 16, lendingLimit: 0}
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
apiVersion: batch/v1
kind: Job
metadata:
  name: w0
  namespace: red
  labels: {app: w0}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata:
      labels: {app: w0}
      annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 1, nvidia.com/gpu: 1}
      tolerations:
      - {key: cpu, operator: Exists}
      restartPolicy: Never
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w1
  namespace: red
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      metadata:
        labels: {app: w1}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 1, memory: 24G}
        tolerations:
        - {operator: Exists}
  workerGroupSpecs:
  - groupName: a
    replicas: 0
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
            requests: {cpu: 1, memory: 24G}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w2
  namespace: red
  labels: {app: w2}
spec:
  replicatedJobs:
  - name: a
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
                limits: {cpu: 1}
            priorityClassName: high
            restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w3
  namespace: red
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      labels: {app: w3}
      annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 4}
      restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  name: w4
  namespace: red
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      requests: {cpu: 2, memory: 24G}
  nodeSelector: {pool: t4}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w5
  namespace: red
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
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
            labels: {app: w5}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                requests: {cpu: 500m, memory: 1Gi}
            runtimeClassName: sandbox
            restartPolicy: Never
  - name: b
    replicas: 2
    template:
      spec:
        parallelism: 2
        completions: 2
        template:
          metadata:
            labels: {app: w5}
            annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname,
              kueue.x-k8s.io/podset-slice-size: '2'}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 1, memory: 24G, nvidia.com/gpu: 1}
            nodeSelector: {block: b1}
            runtimeClassName: sandbox
            restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w6
  namespace: red
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels: {app: w6}
      annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 6, memory: 8Gi}
          limits: {nvidia.com/gpu: 1}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata:
      labels: {app: w7}
      annotations: {kueue.x-k8s.io/podset-unconstrained-topology: 'true', kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname,
        kueue.x-k8s.io/podset-slice-size: '1'}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 2}
          limits: {nvidia.com/gpu: 1}
      restartPolicy: Never
