# How Kueue reads the amounts of a SparkApplication.
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [sparkoperator.k8s.io/sparkapplication]}
featureGates: {SparkApplicationIntegration: true}
---
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110', nvidia.com/gpu: '8'}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: plain, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 1g}
  executor: {instances: 2, coreRequest: '1', memory: 1g}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: capital-unit, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 2G}
  executor: {instances: 2, coreRequest: '1', memory: 1g}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: binary-unit, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 2Gi}
  executor: {instances: 2, coreRequest: '1', memory: 1g}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: capital-pair, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 1g}
  executor: {instances: 2, coreRequest: '1', memory: 2GB}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: only-cores, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 1g}
  executor: {instances: 2, memory: 1g, cores: 8}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: overhead, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 1g}
  executor: {instances: 2, coreRequest: '1', memory: 15g, memoryOverhead: 4g}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: gpus, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 1g}
  executor:
    instances: 2
    coreRequest: '1'
    memory: 1g
    gpu: {name: nvidia.com/gpu, quantity: 3}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: no-unit, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: cluster
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: '512'}
  executor: {instances: 2, coreRequest: '1', memory: 1g}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: client-mode, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  type: Scala
  mode: client
  sparkVersion: 4.0.0
  image: registry.example/app:1
  mainApplicationFile: local:///app.jar
  driver: {coreRequest: '1', memory: 1g}
  executor: {instances: 2, coreRequest: '1', memory: 1g}
