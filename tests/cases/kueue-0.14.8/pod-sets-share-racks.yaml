# Rack r1 has two nodes of 4 GPUs and rack r2 has one. Pod sets are placed one after another.
apiVersion: v1
kind: Node
metadata: {name: n1, labels: {kubernetes.io/hostname: n1, pool: gpu, example.com/block: b1, example.com/rack: r1}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: n2, labels: {kubernetes.io/hostname: n2, pool: gpu, example.com/block: b1, example.com/rack: r1}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: n3, labels: {kubernetes.io/hostname: n3, pool: gpu, example.com/block: b1, example.com/rack: r2}}
status: {allocatable: {cpu: '32', memory: 128Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: Topology
metadata: {name: hall}
spec:
  levels: [{nodeLabel: example.com/block}, {nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: racked}
spec: {nodeLabels: {pool: gpu}, topologyName: hall}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: racked
      resources:
      - {name: cpu, nominalQuota: 200}
      - {name: memory, nominalQuota: 800Gi}
      - {name: nvidia.com/gpu, nominalQuota: 32}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
# Each pod set gets a rack of its own.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: rack-each, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: big
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
  - name: small
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# The small set comes first and takes the tighter rack, r2.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: small-first, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: small
    replicas: 1
    template:
      spec:
        parallelism: 1
        completions: 1
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
  - name: big
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# Three sets of 4 GPUs: two of them share r1.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: shared-rack, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
  - name: c
    replicas: 1
    template:
      spec:
        parallelism: 2
        completions: 2
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# Two sets of 6 GPUs each fit r1, and 12 fit the cluster, but not both.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: both-need-r1, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# The second set only prefers a rack.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: second-prefers, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# The preferring set comes first and takes r1, which the other needs.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: first-prefers, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 2}}
---
# The sets of 3 and 5 could share r1, but 3 takes r2, 5 takes r1, and 4 is left out.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: greedy-order, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 5
        completions: 5
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
  - name: c
    replicas: 1
    template:
      spec:
        parallelism: 4
        completions: 4
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
---
# The same sets fit when the set of 4 comes first.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: lucky-order, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: c
    replicas: 1
    template:
      spec:
        parallelism: 4
        completions: 4
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
  - name: b
    replicas: 1
    template:
      spec:
        parallelism: 5
        completions: 5
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
  - name: a
    replicas: 1
    template:
      spec:
        parallelism: 3
        completions: 3
        completionMode: Indexed
        template:
          metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
---
# The workers need every GPU, and the head, with no annotation, takes one.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: head-takes-gpu, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 1}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 3
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/block}}
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# A head with no GPU fits beside them.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: head-beside, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 3
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template:
      metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/block}}
      spec:
        containers:
        - name: main
          image: registry.example/app:1
          resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
---
# A launcher that asks for nothing gets no flavor, which blocks the whole job.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: empty-launcher, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      restartPolicy: Never
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1'}]}}
    Worker:
      replicas: 2
      restartPolicy: Never
      template:
        metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: '1'}, limits: {nvidia.com/gpu: 4}}
