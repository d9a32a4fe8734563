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
# A time limit in whole seconds.
apiVersion: batch/v1
kind: Job
metadata:
  name: one-hour
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/max-exec-time-seconds: '3600'}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The time limit takes no unit.
apiVersion: batch/v1
kind: Job
metadata:
  name: with-unit
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/max-exec-time-seconds: 1h}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Zero does not mean unlimited.
apiVersion: batch/v1
kind: Job
metadata:
  name: zero-seconds
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/max-exec-time-seconds: '0'}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The time limit is validated even on a Job with no queue.
apiVersion: batch/v1
kind: Job
metadata: {name: unqueued-with-unit, namespace: ml, labels: {kueue.x-k8s.io/max-exec-time-seconds: 1h}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# As an annotation the time limit is ignored.
apiVersion: batch/v1
kind: Job
metadata:
  name: unit-in-annotation
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch}
  annotations: {kueue.x-k8s.io/max-exec-time-seconds: 1h}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# On a Deployment itself the time limit is not validated.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server-with-unit
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/max-exec-time-seconds: 1h}
spec:
  replicas: 1
  selector: {matchLabels: {app: server-with-unit}}
  template:
    metadata: {labels: {app: server-with-unit}}
    spec: {containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]}
---
# It waits for a prebuilt Workload that does not exist.
apiVersion: batch/v1
kind: Job
metadata:
  name: prebuilt-missing
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/prebuilt-workload-name: reserved-slot}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Held until another controller removes the admission gate.
apiVersion: batch/v1
kind: Job
metadata:
  name: gated
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch}
  annotations: {kueue.x-k8s.io/admission-gated-by: checks.example/review}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The managed label can only be true; it is no way to opt out.
apiVersion: v1
kind: Pod
metadata: {name: opt-out, namespace: ml, labels: {kueue.x-k8s.io/managed: 'false'}}
spec:
  restartPolicy: Never
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# On a Job the managed label is ignored, and it is still queued.
apiVersion: batch/v1
kind: Job
metadata:
  name: job-opt-out
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch, kueue.x-k8s.io/managed: 'false'}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# A Job may be elastic.
apiVersion: batch/v1
kind: Job
metadata:
  name: elastic
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# A Deployment may not be marked elastic.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: elastic-server
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: batch}
  annotations: {kueue.x-k8s.io/elastic-job: 'true'}
spec:
  replicas: 1
  selector: {matchLabels: {app: elastic-server}}
  template:
    metadata: {labels: {app: elastic-server}}
    spec: {containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]}
