apiVersion: v1
kind: Node
metadata:
  name: cpu-0
  labels: {pool: cpu, kubernetes.io/hostname: cpu-0, block: b2, rack: r1}
spec:
  taints:
  - {key: cpu, effect: NoExecute}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {pool: cpu, kubernetes.io/hostname: cpu-1, block: b2, rack: r2}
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
  name: cpu-2
  labels: {pool: cpu, kubernetes.io/hostname: cpu-2, block: b1, rack: r1}
spec:
  taints:
  - {key: cpu, effect: NoExecute}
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
  labels: {pool: a100, kubernetes.io/hostname: a100-0, block: b1, rack: r1}
spec:
  taints:
  - {key: a100, effect: NoExecute}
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
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels: {pool: a100, kubernetes.io/hostname: a100-2, block: b2, rack: r2}
spec:
  taints:
  - {key: a100, effect: NoExecute}
status:
  capacity: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
  allocatable: {cpu: 4, memory: 64Gi, pods: 110, nvidia.com/gpu: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {pool: a100}
  nodeTaints:
  - {key: a100, effect: NoExecute}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, kubernetes.io/hostname: t4-0, block: b1, rack: r1}
spec:
  taints: []
status:
  capacity: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
  allocatable: {cpu: 8, memory: 64Gi, pods: 3, nvidia.com/gpu: 8}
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
spec: {}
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
      - {name: cpu, nominalQuota: 16, borrowingLimit: 32}
      - {name: memory, nominalQuota: 256Gi, lendingLimit: 16Gi}
      - {name: pods, nominalQuota: 20}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 8, lendingLimit: 0}
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 0, borrowingLimit: 4}
  cohortName: right
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: blue}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, pods]
    flavors:
    - name: cpu
      resources:
      - {name: cpu, nominalQuota: 8, borrowingLimit: 4}
      - {name: memory, nominalQuota: 128G}
      - {name: pods, nominalQuota: 6}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16, borrowingLimit: 4}
  cohortName: org
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor, preference: PreemptionOverBorrowing}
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
      - {name: cpu, nominalQuota: 4}
      - {name: memory, nominalQuota: 256Gi}
      - {name: pods, nominalQuota: 20, borrowingLimit: 20, lendingLimit: 6}
  - coveredResources: [nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 16}
    - name: a100
      resources:
      - {name: nvidia.com/gpu, nominalQuota: 2}
  cohortName: right
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: red}
spec: {clusterQueue: red}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: default, namespace: red}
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
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w0
  namespace: red
  labels: {app: w0, kueue.x-k8s.io/queue-name: main}
spec:
  replicatedJobs:
  - name: a
    replicas: 2
    template:
      spec:
        parallelism: 1
        completions: 1
        template:
          metadata:
            labels: {app: w0}
            annotations: {}
          spec:
            containers:
            - name: main
              image: busybox:1
              resources:
                limits: {cpu: 1, memory: 8Gi, nvidia.com/gpu: 4}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - key: pool
                      operator: NotIn
                      values: [cpu, a100]
                  - matchExpressions:
                    - key: rack
                      operator: In
                      values: [r1]
            restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w1
  namespace: red
  labels: {app: w1, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      labels: {app: w1}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 6, memory: 1Gi}
      tolerations:
      - {key: t4, operator: Exists}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w2
  namespace: red
  annotations: {kueue.x-k8s.io/job-min-parallelism: '5'}
  labels: {app: w2, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata:
      labels: {app: w2}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 3, memory: 24G}
      tolerations:
      - {key: cpu, operator: Exists}
      restartPolicy: Never
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w3
  namespace: blue
  labels: {app: w3, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 3
    workerTemplate:
      metadata:
        labels: {app: w3}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            limits: {cpu: 1, memory: 8Gi, nvidia.com/gpu: 4}
    leaderTemplate:
      metadata:
        labels: {app: w3}
        annotations: {}
      spec:
        containers:
        - name: main
          image: busybox:1
          resources:
            requests: {cpu: 500m}
        tolerations:
        - {key: t4, operator: Exists}
  rolloutStrategy: {type: RollingUpdate}
---
apiVersion: v1
kind: Pod
metadata:
  name: w4
  namespace: blue
  labels: {app: w4, kueue.x-k8s.io/queue-name: main}
  annotations: {}
spec:
  containers:
  - name: main
    image: busybox:1
    resources:
      limits: {cpu: 1, memory: 24G}
  tolerations:
  - {key: a100, operator: Exists}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w5
  namespace: blue
  labels: {app: w5, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels: {app: w5}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {cpu: 500m}
          limits: {nvidia.com/gpu: 1}
      initContainers:
      - name: init-0
        image: busybox:1
        resources:
          requests: {cpu: 6, memory: 1Gi}
        restartPolicy: Always
      - name: init-1
        image: busybox:1
        resources:
          limits: {cpu: 6, memory: 8Gi}
        restartPolicy: Always
      nodeSelector: {pool: cpu}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: NotIn
                values: [t4]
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
  namespace: red
  labels: {app: w6, kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      labels: {app: w6}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          limits: {cpu: 2, memory: 8Gi, nvidia.com/gpu: 1}
      tolerations:
      - {key: cpu, operator: Exists}
      restartPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w7
  namespace: red
  labels: {app: w7, kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 5
  selector:
    matchLabels: {app: w7}
  template:
    metadata:
      labels: {app: w7}
      annotations: {}
    spec:
      containers:
      - name: main
        image: busybox:1
        resources:
          requests: {memory: 8Gi}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: pool
                operator: In
                values: [a100]
      tolerations:
      - {operator: Exists}
