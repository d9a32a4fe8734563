apiVersion: v1
kind: Node
metadata: {name: worker-1, labels: {kubernetes.io/hostname: worker-1, pool: batch}}
spec: {taints: [{key: batch, value: only, effect: NoSchedule}]}
status: {allocatable: {cpu: '64', memory: 256Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: batch}
spec:
  nodeLabels: {pool: batch}
  tolerations: [{key: batch, operator: Exists}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: fenced}
spec:
  nodeLabels: {pool: batch}
  nodeTaints: [{key: fenced, value: 'yes', effect: NoSchedule}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: counted}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, pods]
    flavors:
    - name: batch
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: pods, nominalQuota: 3}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: counted, namespace: ml}
spec: {clusterQueue: counted}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: uncounted}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors: [{name: batch, resources: [{name: cpu, nominalQuota: 8}, {name: memory, nominalQuota: 32Gi}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: uncounted, namespace: ml}
spec: {clusterQueue: uncounted}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: pods-only}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [pods], flavors: [{name: batch, resources: [{name: pods, nominalQuota: 5}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: pods-only, namespace: ml}
spec: {clusterQueue: pods-only}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: fenced}
spec:
  namespaceSelector: {}
  resourceGroups:
  - {coveredResources: [cpu], flavors: [{name: fenced, resources: [{name: cpu, nominalQuota: 8}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: fenced, namespace: ml}
spec: {clusterQueue: fenced}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: empty}
spec: {namespaceSelector: {}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: empty, namespace: ml}
spec: {clusterQueue: empty}
---
# Three pods against a quota of three.
apiVersion: batch/v1
kind: Job
metadata: {name: three, namespace: ml, labels: {kueue.x-k8s.io/queue-name: counted}}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 100m}}}]
---
# Four pods against a quota of three, though cpu is plentiful.
apiVersion: batch/v1
kind: Job
metadata: {name: four, namespace: ml, labels: {kueue.x-k8s.io/queue-name: counted}}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 100m}}}]
---
# Pods are not counted where the queue does not cover them.
apiVersion: batch/v1
kind: Job
metadata: {name: four-uncounted, namespace: ml, labels: {kueue.x-k8s.io/queue-name: uncounted}}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 100m}}}]
---
# No requests, but the pods quota gives it a flavor and so the flavor's toleration.
apiVersion: batch/v1
kind: Job
metadata: {name: best-effort-counted, namespace: ml, labels: {kueue.x-k8s.io/queue-name: counted}}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'registry.example/trainer:1'}]}}
---
# Pods with no requests still count against the pods quota.
apiVersion: batch/v1
kind: Job
metadata: {name: best-effort-four, namespace: ml, labels: {kueue.x-k8s.io/queue-name: counted}}
spec:
  parallelism: 4
  completions: 4
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'registry.example/trainer:1'}]}}
---
# No requests means no flavor, so nothing tolerates the taint on the only node.
apiVersion: batch/v1
kind: Job
metadata: {name: best-effort-uncounted, namespace: ml, labels: {kueue.x-k8s.io/queue-name: uncounted}}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'registry.example/trainer:1'}]}}
---
# A zero request for a covered resource is enough to get the flavor and its toleration.
apiVersion: batch/v1
kind: Job
metadata: {name: zero-cpu, namespace: ml, labels: {kueue.x-k8s.io/queue-name: uncounted}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 0}}}]
---
# A queue that covers only pods admits nothing that requests cpu.
apiVersion: batch/v1
kind: Job
metadata: {name: cpu-in-pods-only, namespace: ml, labels: {kueue.x-k8s.io/queue-name: pods-only}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 100m}}}]
---
# With no requests the flavor's untolerated taint is never looked at.
apiVersion: batch/v1
kind: Job
metadata: {name: best-effort-fenced, namespace: ml, labels: {kueue.x-k8s.io/queue-name: fenced}}
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: batch, operator: Exists}]
      containers: [{name: main, image: 'registry.example/trainer:1'}]
---
# A queue with no resource groups is taken for topology-only and admits not even this.
apiVersion: batch/v1
kind: Job
metadata: {name: best-effort-empty, namespace: ml, labels: {kueue.x-k8s.io/queue-name: empty}}
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: batch, operator: Exists}]
      containers: [{name: main, image: 'registry.example/trainer:1'}]
---
# A queue with no resource groups covers nothing.
apiVersion: batch/v1
kind: Job
metadata: {name: cpu-in-empty, namespace: ml, labels: {kueue.x-k8s.io/queue-name: empty}}
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: [{key: batch, operator: Exists}]
      containers: [{name: main, image: 'registry.example/trainer:1', resources: {requests: {cpu: 100m}}}]
