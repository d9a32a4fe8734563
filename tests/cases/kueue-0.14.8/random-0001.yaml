apiVersion: v1
kind: Node
metadata:
  name: t4-0
  labels: {pool: t4, accelerator: t4, kubernetes.io/hostname: t4-0, zone: a}
spec:
  taints:
  - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
status:
  capacity: {cpu: 8000m, memory: 32Gi, pods: '110', nvidia.com/gpu: '2'}
  allocatable: {cpu: 8000m, memory: 32Gi, pods: '110', nvidia.com/gpu: '2'}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {pool: t4, accelerator: t4, kubernetes.io/hostname: t4-1, zone: b}
spec:
  taints:
  - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
status:
  capacity: {cpu: 8000m, memory: 32Gi, pods: '110', nvidia.com/gpu: '2'}
  allocatable: {cpu: 8000m, memory: 32Gi, pods: '110', nvidia.com/gpu: '2'}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-2
  labels: {pool: t4, accelerator: t4, kubernetes.io/hostname: t4-2, zone: a}
spec:
  taints:
  - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
status:
  capacity: {cpu: 8000m, memory: 32Gi, pods: '110', nvidia.com/gpu: '2'}
  allocatable: {cpu: 8000m, memory: 32Gi, pods: '110', nvidia.com/gpu: '2'}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: t4}
spec:
  nodeLabels: {pool: t4}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-0
  labels: {pool: a100, accelerator: a100, kubernetes.io/hostname: a100-0, zone: a}
spec:
  taints:
  - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
status:
  capacity: {cpu: 32000m, memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}
  allocatable: {cpu: 32000m, memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: a100}
spec: {}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: Cohort
metadata: {name: org}
spec:
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 96}
      - {name: memory, nominalQuota: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: '2'}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 16000m}
      - {name: memory, nominalQuota: 32768Mi}
      - {name: nvidia.com/gpu, nominalQuota: 2}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: Cohort
metadata: {name: lab}
spec:
  parentName: org
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 32000m, borrowingLimit: 16000m}
      - {name: memory, nominalQuota: 256Gi}
      - {name: nvidia.com/gpu, nominalQuota: '8'}
    - name: t4
      resources:
      - {name: cpu, nominalQuota: '8'}
      - {name: memory, nominalQuota: 32768Mi, lendingLimit: 0Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: v1
kind: Namespace
metadata:
  name: red
  labels: {team: red}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: red-quota}
spec:
  cohort: lab
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: 16000m, lendingLimit: '0'}
      - {name: memory, nominalQuota: 96G}
      - {name: nvidia.com/gpu, nominalQuota: '1'}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: '32', borrowingLimit: 16000m}
      - {name: memory, nominalQuota: 137440M, borrowingLimit: 0Gi}
      - {name: nvidia.com/gpu, nominalQuota: 2}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: red-queue, namespace: red}
spec: {clusterQueue: red-quota}
---
apiVersion: v1
kind: Namespace
metadata:
  name: green
  labels: {team: green}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: green-quota}
spec:
  cohort: org
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: green}
  resourceGroups:
  - coveredResources: [cpu, memory, pods, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: '16', lendingLimit: 8000m}
      - {name: memory, nominalQuota: 96Gi}
      - {name: pods, nominalQuota: '8', lendingLimit: '4'}
      - {name: nvidia.com/gpu, nominalQuota: 2}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 64}
      - {name: memory, nominalQuota: 384Gi, borrowingLimit: 0Gi}
      - {name: pods, nominalQuota: '2', lendingLimit: 1}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: green-queue, namespace: green}
spec: {clusterQueue: green-quota}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: default, namespace: green}
spec: {clusterQueue: green-quota}
---
apiVersion: v1
kind: Namespace
metadata:
  name: blue
  labels: {team: blue}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: blue-quota}
spec:
  cohort: org
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: blue}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: t4
      resources:
      - {name: cpu, nominalQuota: '16', lendingLimit: 0m}
      - {name: memory, nominalQuota: 68720M}
      - {name: nvidia.com/gpu, nominalQuota: 4}
    - name: a100
      resources:
      - {name: cpu, nominalQuota: 16000m}
      - {name: memory, nominalQuota: 131072Mi}
      - {name: nvidia.com/gpu, nominalQuota: '4', lendingLimit: '0'}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: blue-queue, namespace: blue}
spec: {clusterQueue: blue-quota}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: nvidia}
handler: nvidia
overhead:
  podFixed: {cpu: 250m, memory: 128Mi}
---
apiVersion: v1
kind: Pod
metadata: {name: w1, namespace: blue}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 0.5, memory: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w2
  namespace: green
  labels: {kueue.x-k8s.io/queue-name: green-queue}
spec:
  parallelism: 3
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          limits: {cpu: 1, memory: 4Gi, nvidia.com/gpu: '1'}
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: w2}
            topologyKey: kubernetes.io/hostname
    metadata:
      labels: {app: w2}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w3
  namespace: red
  labels: {kueue.x-k8s.io/queue-name: red-queue}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 4, memory: 8Gi}
          limits: {nvidia.com/gpu: '1'}
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      runtimeClassName: nvidia
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w4
  namespace: green
  labels: {kueue.x-k8s.io/queue-name: green-queue}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          limits: {cpu: 2000m, memory: 8G, nvidia.com/gpu: '1'}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: In
                values: [a]
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists}
---
apiVersion: v1
kind: Pod
metadata:
  name: w5
  namespace: blue
  labels: {kueue.x-k8s.io/queue-name: blue-queue}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources:
      requests: {cpu: 1, memory: 4Gi}
      limits: {cpu: 1, memory: 4Gi}
  initContainers:
  - name: init-0
    image: registry.example/app:1
    resources:
      requests: {cpu: '2', memory: 8G}
  nodeSelector: {pool: other}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: Gt
            values: ['2']
  tolerations:
  - {key: nvidia.com/gpu, operator: Equal, value: present, effect: NoSchedule}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w6
  namespace: red
  labels: {kueue.x-k8s.io/queue-name: red-queue}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '3'}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources:
          requests: {cpu: 1, memory: 4Gi, nvidia.com/gpu: '1'}
          limits: {cpu: 1, memory: 4Gi, nvidia.com/gpu: '1'}
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      runtimeClassName: nvidia
      schedulerName: gang-scheduler
