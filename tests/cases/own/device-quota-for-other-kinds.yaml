# Kueue charges devices for pods, Deployments and JobSets.
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job, pod, deployment, jobset.x-k8s.io/jobset]}
resources:
  deviceClassMappings: [{name: accel.example/gpu, deviceClassNames: [gpu]}]
---
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors: [{cel: {expression: device.driver == 'gpu.accel.example'}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: host}
spec:
  driver: gpu.accel.example
  nodeName: host
  pool: {name: host, generation: 1, resourceSliceCount: 1}
  devices:
  - name: dev-0
    attributes:
      numa: {int: 0}
      driver: {version: 1.2.0}
      pci.example/root: {string: r0}
    capacity: {memory: {value: 40Gi}}
  - name: dev-1
    attributes:
      numa: {int: 0}
      driver: {version: 2.0.0-rc.1}
      pci.example/root: {string: r0}
    capacity: {memory: {value: 40Gi}}
  - name: dev-2
    attributes:
      numa: {int: 1}
      driver: {version: 2.1.0}
      pci.example/root: {string: r1}
    capacity: {memory: {value: 80Gi}}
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
  - coveredResources: [cpu, accel.example/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: accel.example/gpu, nominalQuota: 2}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one}
spec:
  spec:
    devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: bare, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example/app:1
    resources: {requests: {cpu: 1}}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: three, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 3
  selector: {matchLabels: {app: three}}
  template:
    metadata: {labels: {app: three}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: two-sets, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: a
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
            resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
  - name: b
    replicas: 1
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/app:1
              resources: {requests: {cpu: 1}}
            resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: shrunk
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: only-devices, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'registry.example/app:1'}]
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-requests}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu}}
      - {name: more, exactly: {deviceClassName: gpu}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-requests, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: two-requests}]
