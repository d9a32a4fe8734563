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
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: small}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: standard, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: default, namespace: ml}
spec: {clusterQueue: small}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: default-queue, namespace: tools}
spec: {clusterQueue: small}
---
# Its ClusterQueue does not exist.
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: default, namespace: legacy}
spec: {clusterQueue: removed}
---
# Unlabelled, so it goes to the LocalQueue named default.
apiVersion: batch/v1
kind: Job
metadata: {name: unlabelled, namespace: ml}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# It goes to the default queue and is over its 2 cpu.
apiVersion: batch/v1
kind: Job
metadata: {name: unlabelled-big, namespace: ml}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 3}}}]
---
# An explicit label wins over the default.
apiVersion: batch/v1
kind: Job
metadata: {name: labelled, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 3}}}]
---
# The annotation is ignored, so it lands in the default queue and is too big.
apiVersion: batch/v1
kind: Job
metadata: {name: annotated, namespace: ml, annotations: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 3}}}]
---
# The Deployment is given the default queue, which overwrites its template's label; 3 cpu is too much.
apiVersion: apps/v1
kind: Deployment
metadata: {name: template-only, namespace: ml}
spec:
  replicas: 1
  selector: {matchLabels: {app: template-only}}
  template:
    metadata: {labels: {app: template-only, kueue.x-k8s.io/queue-name: batch}}
    spec: {containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 3}}}]}
---
# An empty label is replaced by default instead of being refused.
apiVersion: batch/v1
kind: Job
metadata: {name: empty-label, namespace: ml, labels: {kueue.x-k8s.io/queue-name: ''}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# An unknown queue does not fall back to the default.
apiVersion: batch/v1
kind: Job
metadata: {name: unknown-queue, namespace: ml, labels: {kueue.x-k8s.io/queue-name: bacth}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# A plain web server is captured too, and its memory is not covered.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: ml}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 100m, memory: 64Mi}}}
---
# The default queue resumes an unlabelled Job that was suspended on purpose.
apiVersion: batch/v1
kind: Job
metadata: {name: paused, namespace: ml}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Only the exact name default is special; this runs outside Kueue.
apiVersion: batch/v1
kind: Job
metadata: {name: other-name, namespace: tools}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# A broken default queue still captures unlabelled Pods.
apiVersion: v1
kind: Pod
metadata: {name: captured, namespace: legacy}
spec:
  restartPolicy: Never
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
