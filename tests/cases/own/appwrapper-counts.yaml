# What an AppWrapper is charged when its podSets and its components disagree.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110', nvidia.com/gpu: '8'}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: one-job, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: a}
      spec:
        parallelism: 3
        completions: 3
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: few-completions, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: a}
      spec:
        parallelism: 10
        completions: 2
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: unqueued}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: a}
      spec:
        parallelism: 10
        completions: 10
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: two-components, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: v1
      kind: Pod
      metadata: {name: a}
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
  - template:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: b}
      spec:
        replicas: 3
        selector: {matchLabels: {app: b}}
        template:
          metadata: {labels: {app: b}}
          spec:
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
