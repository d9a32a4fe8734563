apiVersion: v1
kind: Node
metadata: {name: small-1, labels: {kubernetes.io/hostname: small-1, model: small, zone: east}}
status: {allocatable: {cpu: '64', memory: 256Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: large-1, labels: {kubernetes.io/hostname: large-1, model: large, zone: west}}
status: {allocatable: {cpu: '64', memory: 256Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: v1
kind: Node
metadata: {name: huge-1, labels: {kubernetes.io/hostname: huge-1, model: huge, zone: west}}
status: {allocatable: {cpu: '64', memory: 256Gi, pods: '110', nvidia.com/gpu: '4'}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: small}
spec: {nodeLabels: {model: small}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: large}
spec: {nodeLabels: {model: large}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: anywhere}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: east}
spec: {nodeLabels: {zone: east}}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: models}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, nvidia.com/gpu]
    flavors:
    - {name: small, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 4}]}
    - {name: large, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 1}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: models, namespace: ml}
spec: {clusterQueue: models}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: with-fallback}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, nvidia.com/gpu]
    flavors:
    - {name: small, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 4}]}
    - {name: anywhere, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 4}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: with-fallback, namespace: ml}
spec: {clusterQueue: with-fallback}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: zone-first}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, nvidia.com/gpu]
    flavors:
    - {name: east, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 4}]}
    - {name: large, resources: [{name: cpu, nominalQuota: 8}, {name: nvidia.com/gpu, nominalQuota: 4}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: zone-first, namespace: ml}
spec: {clusterQueue: zone-first}
---
# The selector skips the first flavor and matches the second.
apiVersion: batch/v1
kind: Job
metadata: {name: wants-large, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: large}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# The only matching flavor has one GPU; the roomy one does not match.
apiVersion: batch/v1
kind: Job
metadata: {name: wants-two-large, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: large}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 2}}}
---
# Such a node exists, but both flavors give the label another value.
apiVersion: batch/v1
kind: Job
metadata: {name: wants-huge, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: huge}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# Label values are case-sensitive.
apiVersion: batch/v1
kind: Job
metadata: {name: wants-capital, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: Large}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# A key that no flavor has is left to the scheduler.
apiVersion: batch/v1
kind: Job
metadata: {name: wants-east, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {zone: east}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# Kueue ignores the zone and picks small, whose only node is in the east.
apiVersion: batch/v1
kind: Job
metadata: {name: wants-west, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {zone: west}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# A flavor with no labels matches any selector, even on a key its neighbour has.
apiVersion: batch/v1
kind: Job
metadata: {name: huge-by-fallback, namespace: ml, labels: {kueue.x-k8s.io/queue-name: with-fallback}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: huge}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# The first flavor has no model label, so it matches; its zone has no large node.
apiVersion: batch/v1
kind: Job
metadata: {name: large-in-east, namespace: ml, labels: {kueue.x-k8s.io/queue-name: zone-first}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: large}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# Naming the zone too rules out the first flavor.
apiVersion: batch/v1
kind: Job
metadata: {name: large-in-west, namespace: ml, labels: {kueue.x-k8s.io/queue-name: zone-first}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: large, zone: west}
      containers:
      - {name: main, image: 'registry.example/trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}
---
# With no requests no flavor is assigned, so the selector is never compared.
apiVersion: batch/v1
kind: Job
metadata: {name: huge-best-effort, namespace: ml, labels: {kueue.x-k8s.io/queue-name: models}}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {model: huge}
      containers: [{name: main, image: 'registry.example/trainer:1'}]
