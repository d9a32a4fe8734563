# A queued Ray object may autoscale only as an elastic job. The quota is 8 cpu.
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
# Autoscaling without the elastic-job annotation.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: not-elastic, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# An elastic job; only the present replicas are charged, not maxReplicas.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: elastic, labels: {kueue.x-k8s.io/queue-name: main}, annotations: {kueue.x-k8s.io/elastic-job: 'true'}}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# The annotation must be exactly "true".
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: capital-true
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'True'}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# With no queue label Kueue does not mind autoscaling.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: unqueued}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# Head and workers use 8 cpu, and the autoscaler container adds 500m.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: autoscaler-over
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '2'}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 6
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# Exactly 8 cpu with the autoscaler container.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: autoscaler-fits
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: 1500m}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 6
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# autoscalerOptions shrinks that container to 100m.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: small-autoscaler
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  enableInTreeAutoscaling: true
  autoscalerOptions: {resources: {requests: {cpu: 100m, memory: 128Mi}}}
  headGroupSpec:
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: 1900m}}}]}}
  workerGroupSpecs:
  - groupName: workers
    replicas: 6
    minReplicas: 0
    maxReplicas: 20
    rayStartParams: {}
    template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# A RayJob that autoscales without the annotation.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: job-not-elastic, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    enableInTreeAutoscaling: true
    headGroupSpec:
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# An elastic RayJob.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: job-elastic
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  entrypoint: python run.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    enableInTreeAutoscaling: true
    headGroupSpec:
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# A RayService that autoscales without the annotation.
apiVersion: ray.io/v1
kind: RayService
metadata: {name: service-not-elastic, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  rayClusterConfig:
    enableInTreeAutoscaling: true
    headGroupSpec:
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
---
# An elastic RayService.
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: service-elastic
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  rayClusterConfig:
    enableInTreeAutoscaling: true
    headGroupSpec:
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
    workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {spec: {containers: [{name: main, image: 'registry.example/app:1', resources: {requests: {cpu: '1'}}}]}}
