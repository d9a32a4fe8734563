# The default submitter asks for 500m cpu and 200Mi. The quota is 8 cpu and 17Gi.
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
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}, {name: memory, nominalQuota: 17Gi}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
# Head, workers and submitter come to exactly 8 cpu.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: at-quota, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: 1500m, memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# One millicore over.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: just-over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: 1501m, memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# Head and workers fill the cpu quota and leave nothing for the submitter.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: no-room-for-submitter, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# Head and workers fill the memory quota and leave nothing for the submitter.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: no-memory-for-submitter, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1', memory: 5Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1', memory: 4Gi}}}]
---
# HTTPMode has no submitter.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: http, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  submissionMode: HTTPMode
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# InteractiveMode has no submitter.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: interactive, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  shutdownAfterJobFinishes: true
  submissionMode: InteractiveMode
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# SidecarMode adds the submitter to the head pod: 8500m.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: sidecar-over, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  submissionMode: SidecarMode
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# SidecarMode with room for it: two pod sets, the head at 2 cpu.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: sidecar-fits, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  submissionMode: SidecarMode
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: 1500m, memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# A submitter template replaces the default, and this one asks for nothing.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: free-submitter, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  submitterPodTemplate: {spec: {restartPolicy: Never, containers: [{name: submit, image: 'registry.example/app:1'}]}}
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# A submitter template of 1 cpu, where only 500m is left.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: big-submitter, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  submitterPodTemplate:
    spec:
      restartPolicy: Never
      containers: [{name: submit, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: 1500m, memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
---
# In HTTPMode a submitter template is not counted.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: http-with-template, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  submissionMode: HTTPMode
  submitterPodTemplate:
    spec:
      restartPolicy: Never
      containers: [{name: submit, image: 'registry.example/app:1', resources: {requests: {cpu: '4'}}}]
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
    workerGroupSpecs:
    - groupName: workers
      replicas: 3
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2', memory: 4Gi}}}]
