apiVersion: config.kueue.x-k8s.io/v1beta1
kind: Configuration
integrations: {frameworks: [batch/job, pod, deployment, statefulset]}
manageJobsWithoutQueueName: true
managedJobsNamespaceSelector: {matchLabels: {queueing: enabled}}
---
apiVersion: v1
kind: Namespace
metadata: {name: ml, labels: {queueing: enabled}}
---
apiVersion: v1
kind: Namespace
metadata: {name: tools}
---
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
metadata: {name: batch, namespace: tools}
spec: {clusterQueue: batch}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: default, namespace: tools}
spec: {clusterQueue: batch}
---
# The namespace is selected and the Job fits.
apiVersion: batch/v1
kind: Job
metadata: {name: inside, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# The namespace is selected and the Job is over quota.
apiVersion: batch/v1
kind: Job
metadata: {name: inside-big, namespace: ml, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# In a selected namespace an unlabelled Job is held.
apiVersion: batch/v1
kind: Job
metadata: {name: inside-unlabelled, namespace: ml}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# Outside the selector the default queue captures nothing.
apiVersion: batch/v1
kind: Job
metadata: {name: outside-unlabelled, namespace: tools}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# A labelled Job outside the selector is suspended on creation and then never looked at.
apiVersion: batch/v1
kind: Job
metadata: {name: outside-labelled, namespace: tools, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# In kube-system, also outside the selector, a labelled Job just runs.
apiVersion: batch/v1
kind: Job
metadata: {name: system-labelled, namespace: kube-system, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
---
# A labelled Pod outside the selector runs, over quota.
apiVersion: v1
kind: Pod
metadata: {name: outside-pod, namespace: tools, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  restartPolicy: Never
  containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 6}}}]
---
# The pods of a labelled Deployment outside the selector are gated and never released.
apiVersion: apps/v1
kind: Deployment
metadata: {name: outside-server, namespace: tools, labels: {kueue.x-k8s.io/queue-name: batch}}
spec:
  replicas: 1
  selector: {matchLabels: {app: outside-server}}
  template:
    metadata: {labels: {app: outside-server}}
    spec: {containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]}
---
# With the label only on its template, the Deployment runs outside Kueue.
apiVersion: apps/v1
kind: Deployment
metadata: {name: outside-template, namespace: tools}
spec:
  replicas: 1
  selector: {matchLabels: {app: outside-template}}
  template:
    metadata: {labels: {app: outside-template, kueue.x-k8s.io/queue-name: batch}}
    spec: {containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]}
---
# The queue name is still validated outside the selector.
apiVersion: batch/v1
kind: Job
metadata: {name: outside-invalid, namespace: tools, labels: {kueue.x-k8s.io/queue-name: Batch}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 1}}}]
