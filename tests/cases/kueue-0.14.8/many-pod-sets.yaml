# A Workload holds at most 18 pod sets.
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
  - coveredResources: [cpu, memory]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 32}, {name: memory, nominalQuota: 64Gi}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
# 18 replicated jobs.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: jobset-18, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: s0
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
  - name: s1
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
  - name: s2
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
  - name: s3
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
  - name: s4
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
  - name: s5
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
  - name: s6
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
  - name: s7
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
  - name: s8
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
  - name: s9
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
  - name: s10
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
  - name: s11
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
  - name: s12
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
  - name: s13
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
  - name: s14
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
  - name: s15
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
  - name: s16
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
  - name: s17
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
# 19 replicated jobs: the JobSet is accepted, but its Workload cannot be created.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: jobset-19, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: s0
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
  - name: s1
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
  - name: s2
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
  - name: s3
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
  - name: s4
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
  - name: s5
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
  - name: s6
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
  - name: s7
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
  - name: s8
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
  - name: s9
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
  - name: s10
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
  - name: s11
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
  - name: s12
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
  - name: s13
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
  - name: s14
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
  - name: s15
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
  - name: s16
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
  - name: s17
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
  - name: s18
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
# The head and 17 worker groups.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: cluster-17, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: g0
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g1
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g2
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g3
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g4
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g5
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g6
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g7
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g8
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g9
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g10
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g11
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g12
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g13
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g14
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g15
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g16
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# The head and 18 worker groups.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: cluster-18, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: g0
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g1
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g2
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g3
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g4
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g5
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g6
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g7
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g8
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g9
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g10
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g11
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g12
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g13
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g14
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g15
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g16
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  - groupName: g17
    replicas: 1
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# The head, 16 worker groups and the submitter.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: job-16, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    workerGroupSpecs:
    - groupName: g0
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g1
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g2
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g3
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g4
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g5
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g6
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g7
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g8
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g9
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g10
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g11
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g12
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g13
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g14
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g15
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# The webhook does not count the submitter, so 17 groups pass it, and the Workload cannot be created.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: job-17, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    workerGroupSpecs:
    - groupName: g0
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g1
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g2
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g3
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g4
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g5
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g6
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g7
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g8
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g9
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g10
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g11
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g12
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g13
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g14
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g15
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    - groupName: g16
      replicas: 1
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
