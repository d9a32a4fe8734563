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
kind: LocalQueue
metadata: {name: batch, namespace: kube-system}
spec: {clusterQueue: batch}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: default, namespace: kube-system}
spec: {clusterQueue: batch}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: batch, namespace: kube-public}
spec: {clusterQueue: batch}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: batch, namespace: default}
spec: {clusterQueue: batch}
---
# Kueue ignores kube-system, so it runs although over quota.
apiVersion: batch/v1
kind: Job
metadata: {name: labelled, namespace: kube-system, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# Suspended in kube-system: Kueue never resumes it.
apiVersion: batch/v1
kind: Job
metadata: {name: suspended, namespace: kube-system, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The default queue in kube-system captures nothing.
apiVersion: v1
kind: Pod
metadata: {name: unlabelled, namespace: kube-system}
spec:
  restartPolicy: Never
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# The queue name is not even validated in kube-system.
apiVersion: batch/v1
kind: Job
metadata: {name: bad-name, namespace: kube-system, labels: {kueue.x-k8s.io/queue-name: Not_A_Queue}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Kueue's own namespace is ignored too, so the missing queue does not matter.
apiVersion: apps/v1
kind: Deployment
metadata: {name: exporter, namespace: kueue-system, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  replicas: 1
  selector: {matchLabels: {app: exporter}}
  template:
    metadata: {labels: {app: exporter}}
    spec: {containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]}
---
# kube-public is managed like any other namespace: over quota.
apiVersion: batch/v1
kind: Job
metadata: {name: public, namespace: kube-public, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# With no namespace it lands in default, which has the queue.
apiVersion: batch/v1
kind: Job
metadata: {name: no-namespace, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# This namespace was given no LocalQueue.
apiVersion: batch/v1
kind: Job
metadata: {name: forgotten, namespace: reports, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
