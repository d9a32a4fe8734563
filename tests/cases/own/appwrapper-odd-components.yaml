# AppWrappers whose components give Kueue no pod template, or a wrong path to one.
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
metadata: {name: limits-only, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: a}
      spec:
        parallelism: 2
        completions: 2
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {limits: {cpu: 5}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: wrapped-jobset, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      metadata: {name: a}
      spec:
        replicatedJobs:
        - name: w
          replicas: 2
          template:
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
metadata: {name: wrapped-ray, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: a}
      spec:
        headGroupSpec:
          rayStartParams: {}
          template:
            spec:
              containers:
              - name: main
                image: registry.example/app:1
                resources: {requests: {cpu: 1}}
        workerGroupSpecs:
        - groupName: workers
          replicas: 2
          minReplicas: 0
          maxReplicas: 20
          rayStartParams: {}
          template:
            spec:
              containers:
              - name: main
                image: registry.example/app:1
                resources: {requests: {cpu: 1}}
          numOfHosts: 4
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: wrapped-cron, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: a}
      spec:
        schedule: 0 3 * * *
        jobTemplate:
          spec:
            parallelism: 9
            completions: 9
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: main
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
  - template:
      apiVersion: v1
      kind: Pod
      metadata: {name: b}
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: init-container, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: a}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
            initContainers:
            - name: i
              image: registry.example/app:1
              resources: {requests: {cpu: 9}}
