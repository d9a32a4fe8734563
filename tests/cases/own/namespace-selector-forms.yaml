# A ClusterQueue that selects namespaces by expressions.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: v1
kind: Namespace
metadata: {name: research, labels: {team: ml, tier: '1'}}
---
apiVersion: v1
kind: Namespace
metadata: {name: web, labels: {team: web}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector:
    matchExpressions:
    - {key: team, operator: NotIn, values: [web]}
    - {key: kubernetes.io/metadata.name, operator: Exists}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: research}
spec: {clusterQueue: main}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: web}
spec: {clusterQueue: main}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: empty-values}
spec:
  namespaceSelector: {matchExpressions: [{key: team, operator: In, values: []}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: greater}
spec:
  namespaceSelector: {matchExpressions: [{key: tier, operator: Gt, values: ['0']}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: unlabelled, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: selected
  namespace: research
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: excluded
  namespace: web
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: excluded
  namespace: web
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  selector: {matchLabels: {app: excluded}}
  template:
    metadata: {labels: {app: excluded}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
