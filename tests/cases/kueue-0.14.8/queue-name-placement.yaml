apiVersion: v1
kind: Node
metadata: {name: worker-1, labels: {kubernetes.io/hostname: worker-1}}
status: {allocatable: {cpu: '64', memory: 256Gi, pods: '110'}}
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
  - coveredResources: [cpu, memory]
    flavors:
    - {name: standard, resources: [{name: cpu, nominalQuota: 4}, {name: memory, nominalQuota: 16Gi}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: batch, namespace: ml}
spec: {clusterQueue: batch}
---
# The label is on the Job, so it is queued and admitted.
apiVersion: batch/v1
kind: Job
metadata: {name: labelled, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Queued, and 6 cpu is over the quota of 4.
apiVersion: batch/v1
kind: Job
metadata: {name: labelled-big, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# An annotation is ignored: it runs outside Kueue, over quota.
apiVersion: batch/v1
kind: Job
metadata: {name: annotated, namespace: ml, annotations: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# With the annotation and suspend set, nothing ever resumes it.
apiVersion: batch/v1
kind: Job
metadata: {name: annotated-suspended, namespace: ml, annotations: {kueue.x-k8s.io/queue-name: batch}}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Kueue resumes a labelled Job that was created suspended.
apiVersion: batch/v1
kind: Job
metadata: {name: labelled-suspended, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The Job's label decides; the unknown queue on the template is ignored.
apiVersion: batch/v1
kind: Job
metadata: {name: both-differ, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    metadata: {labels: {kueue.x-k8s.io/queue-name: retired}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The label wins over an annotation that names a real queue.
apiVersion: batch/v1
kind: Job
metadata:
  name: label-and-annotation
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: retired}
  annotations: {kueue.x-k8s.io/queue-name: batch}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# A labelled bare Pod is queued, and this one is over quota.
apiVersion: v1
kind: Pod
metadata: {name: labelled-pod, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  restartPolicy: Never
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# An annotation is ignored on a bare Pod too.
apiVersion: v1
kind: Pod
metadata: {name: annotated-pod, namespace: ml, annotations: {kueue.x-k8s.io/queue-name: batch}}
spec:
  restartPolicy: Never
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
