# Misplaced labels and fields in a JobSet.
apiVersion: v1
kind: Node
metadata: {name: cpu-1, labels: {kubernetes.io/hostname: cpu-1, pool: cpu}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata: {name: gpu-1, labels: {kubernetes.io/hostname: gpu-1, pool: gpu}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '8'}}
---
apiVersion: v1
kind: Node
metadata: {name: gpu-2, labels: {kubernetes.io/hostname: gpu-2, pool: gpu}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '8'}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta1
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
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 1000
---
# Nothing wrong.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: plain, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 2
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# The container has "resource" for "resources".
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: misspelt, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resource: {requests: {cpu: '1'}}}]
---
# parallelism belongs in the Job template, not beside replicas.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: parallelism-too-high-up, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    parallelism: 2
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# Two replicated jobs have one name.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: same-name, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# There is no LocalQueue of that name.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: wrong-queue, labels: {kueue.x-k8s.io/queue-name: mian}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# Kueue suspends a JobSet itself, so suspend: false does no harm.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: not-suspended, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  suspend: false
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# Suspended and with no queue label, so nothing resumes it.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: suspended-unlabelled}
spec:
  suspend: true
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# The PriorityClass exists.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: priority, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            priorityClassName: urgent
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# The PriorityClass does not exist, so no Workload is made.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: priority-missing, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            priorityClassName: urgnet
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# A JobSet cannot be an elastic job.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: elastic, labels: {kueue.x-k8s.io/queue-name: main}, annotations: {kueue.x-k8s.io/elastic-job: 'true'}}
spec:
  replicatedJobs:
  - name: work
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
---
# Limits stand in for absent requests: exactly 8 cpu.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: limits-only, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: work
    replicas: 2
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'registry.example/app:1', resources: {limits: {cpu: '2'}}}]
