# Topology requests in TrainJobs, RayJobs and AppWrappers.
apiVersion: v1
kind: Node
metadata:
  name: host-0
  labels:
    kubernetes.io/hostname: host-0
    pool: tas
    block: b1
    rack: r1
status: {allocatable: {cpu: '4', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-1
  labels:
    kubernetes.io/hostname: host-1
    pool: tas
    block: b1
    rack: r1
status: {allocatable: {cpu: '4', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-2
  labels:
    kubernetes.io/hostname: host-2
    pool: tas
    block: b1
    rack: r2
status: {allocatable: {cpu: '6', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-3
  labels:
    kubernetes.io/hostname: host-3
    pool: tas
    block: b2
    rack: r3
status: {allocatable: {cpu: '12', memory: 64Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: dc}
spec:
  levels:
  - {nodeLabel: block}
  - {nodeLabel: rack}
  - {nodeLabel: kubernetes.io/hostname}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: tas}
spec: {nodeLabels: {pool: tas}, topologyName: dc}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - name: tas
      resources:
      - {name: cpu, nominalQuota: 100}
      - {name: memory, nominalQuota: 400Gi}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: rack}
spec:
  mlPolicy: {numNodes: 2, torch: {}}
  template:
    spec:
      replicatedJobs:
      - name: node
        replicas: 1
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            template:
              metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
              spec:
                restartPolicy: Never
                containers:
                - name: node
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: fits, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: rack}, trainer: {numNodes: 12}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: over, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {runtimeRef: {name: rack}, trainer: {numNodes: 13}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: with-submitter, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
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
      replicas: 12
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: wrapped, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  components:
  - template:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: a}
      spec:
        parallelism: 13
        completions: 13
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: conflicting, labels: {kueue.x-k8s.io/queue-name: main}}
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
          metadata:
            annotations:
              kueue.x-k8s.io/podset-required-topology: rack
              kueue.x-k8s.io/podset-preferred-topology: block
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: unconstrained}
spec:
  queueName: main
  podSets:
  - name: a
    count: 26
    topologyRequest: {unconstrained: true}
    template:
      spec:
        restartPolicy: Never
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: 1}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: two-slices, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: w
    replicas: 2
    template:
      spec:
        parallelism: 7
        completions: 7
        template:
          metadata:
            annotations:
              kueue.x-k8s.io/podset-slice-required-topology: rack
              kueue.x-k8s.io/podset-slice-size: '7'
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
