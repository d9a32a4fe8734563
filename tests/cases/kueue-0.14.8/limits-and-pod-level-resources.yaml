apiVersion: v1
kind: Node
metadata: {name: worker-1, labels: {kubernetes.io/hostname: worker-1}}
status: {allocatable: {cpu: '64', memory: 256Gi, pods: '110', nvidia.com/gpu: '8'}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: standard}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: batch}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: standard
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: nvidia.com/gpu, nominalQuota: 2}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: batch, namespace: ml}
spec: {clusterQueue: batch}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: cpu-only}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: standard, resources: [{name: cpu, nominalQuota: 8}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: cpu-only, namespace: ml}
spec: {clusterQueue: cpu-only}
---
# Only the request is charged when there is one; the limit may exceed the quota.
apiVersion: batch/v1
kind: Job
metadata: {name: burstable, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 2}, limits: {cpu: 32}}}
---
# The memory limit stands in for the missing memory request.
apiVersion: batch/v1
kind: Job
metadata: {name: memory-limit-only, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 2}, limits: {cpu: 4, memory: 48Gi}}
---
# A request of zero is a request, so the limit is not copied.
apiVersion: batch/v1
kind: Job
metadata: {name: zero-request, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/trainer:1
        resources: {requests: {cpu: 1, memory: 0}, limits: {memory: 48Gi}}
---
# A pod-level request of exactly the quota; the container request is not added to it.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-exact, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {requests: {cpu: 8}}
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 2}}}]
---
# The pod-level request replaces the small container request.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-over, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {requests: {cpu: 9}}
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 2}}}]
---
# A pod-level limit stands in for the missing request.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-limit, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {limits: {cpu: 12}}
      containers: [{name: main, image: 'registry.example/trainer:1'}]
---
# In a template Kueue charges the pod-level limit of 12, not the container's request of 2.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-limit-job, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {limits: {cpu: 12}}
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 2}}}]
---
# In a bare Pod the API server has already set the pod-level request to the container's 2.
apiVersion: v1
kind: Pod
metadata: {name: pod-level-limit-pod, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  restartPolicy: Never
  resources: {limits: {cpu: 12}}
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 2}}}]
---
# GPUs still come from the containers when pod-level resources are set: 3 is over 2.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-gpus, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {requests: {cpu: 2, memory: 4Gi}}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 3}}}
---
# Memory is requested only at pod level, and the queue does not cover it.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-uncovered, namespace: ml, labels: {kueue.x-k8s.io/queue-name: cpu-only}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {requests: {memory: 4Gi}}
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Pod-level cpu with container-level GPUs, both within quota.
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-mixed, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      resources: {requests: {cpu: 2, memory: 4Gi}}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 2}}}
