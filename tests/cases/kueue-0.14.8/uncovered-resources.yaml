apiVersion: v1
kind: Node
metadata: {name: worker-1, labels: {kubernetes.io/hostname: worker-1}}
status:
  allocatable:
    cpu: '64'
    memory: 256Gi
    pods: '110'
    nvidia.com/gpu: '8'
    ephemeral-storage: 500Gi
    hugepages-2Mi: 4Gi
    rdma.example/hca: '4'
    ci.example/slots: '8'
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: standard}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: builds}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, pods]
    flavors:
    - name: standard
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: pods, nominalQuota: 10}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: builds, namespace: ml}
spec: {clusterQueue: builds}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: builds-disk}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, ephemeral-storage]
    flavors:
    - name: standard
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: ephemeral-storage, nominalQuota: 100Gi}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: builds-disk, namespace: ml}
spec: {clusterQueue: builds-disk}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: gpu-only}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [nvidia.com/gpu]
    flavors: [{name: standard, resources: [{name: nvidia.com/gpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: gpu-only, namespace: ml}
spec: {clusterQueue: gpu-only}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: slots}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, ci.example/slots]
    flavors:
    - name: standard
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: ci.example/slots, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: slots, namespace: ml}
spec: {clusterQueue: slots}
---
# Everything requested is covered.
apiVersion: batch/v1
kind: Job
metadata: {name: compile, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1, memory: 1Gi}}}
---
# The queue has no entry for ephemeral-storage.
apiVersion: batch/v1
kind: Job
metadata: {name: compile-scratch, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi, ephemeral-storage: 5Gi}}
---
# The same request in a queue that covers ephemeral-storage.
apiVersion: batch/v1
kind: Job
metadata: {name: compile-scratch-covered, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds-disk}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi, ephemeral-storage: 5Gi}}
---
# A limit on ephemeral-storage becomes a request, and that is not covered.
apiVersion: batch/v1
kind: Job
metadata: {name: scratch-limit, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {ephemeral-storage: 5Gi}}
---
# The size limit of an emptyDir is not a request.
apiVersion: batch/v1
kind: Job
metadata: {name: scratch-volume, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds}}
spec:
  template:
    spec:
      restartPolicy: Never
      volumes: [{name: tmp, emptyDir: {sizeLimit: 5Gi}}]
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1, memory: 1Gi}}}
---
# A request of zero for an uncovered resource is skipped.
apiVersion: batch/v1
kind: Job
metadata: {name: zero-gpus, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {nvidia.com/gpu: 0}}
---
# Huge pages need their own entry; memory quota does not pay for them.
apiVersion: batch/v1
kind: Job
metadata: {name: huge-pages, namespace: ml, labels: {kueue.x-k8s.io/queue-name: builds}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {hugepages-2Mi: 64Mi}}
---
# Asks for GPUs and nothing else, which is all this queue covers.
apiVersion: batch/v1
kind: Job
metadata: {name: bare-gpu, namespace: ml, labels: {kueue.x-k8s.io/queue-name: gpu-only}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# The queue covers GPUs but not cpu.
apiVersion: batch/v1
kind: Job
metadata: {name: gpu-and-cpu, namespace: ml, labels: {kueue.x-k8s.io/queue-name: gpu-only}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1}, limits: {nvidia.com/gpu: 1}}
---
# The worker pods of this JobSet ask for memory as well as GPUs, and it is not covered.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: sweep, namespace: ml, labels: {kueue.x-k8s.io/queue-name: gpu-only}}
spec:
  replicatedJobs:
  - name: workers
    replicas: 2
    template:
      spec:
        parallelism: 1
        completions: 1
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/trainer:1
              resources: {requests: {memory: 1Gi}, limits: {nvidia.com/gpu: 1}}
---
# The queue spells the resource ci.example/slots.
apiVersion: batch/v1
kind: Job
metadata: {name: slot-respelt, namespace: ml, labels: {kueue.x-k8s.io/queue-name: slots}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {ci.example/slot: 1}}
---
# The custom resource is spelt as in the queue.
apiVersion: batch/v1
kind: Job
metadata: {name: slot, namespace: ml, labels: {kueue.x-k8s.io/queue-name: slots}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {ci.example/slots: 1}}
