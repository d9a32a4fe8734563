# Fields of CronJobs and StatefulSets that no other case shows.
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
apiVersion: batch/v1
kind: CronJob
metadata: {name: zone}
spec:
  schedule: 0 3 * * *
  timeZone: Europe/Nowhere
  jobTemplate:
    metadata: {labels: {kueue.x-k8s.io/queue-name: main}}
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
kind: CronJob
metadata: {name: local}
spec:
  schedule: 0 3 * * *
  timeZone: Local
  jobTemplate:
    metadata: {labels: {kueue.x-k8s.io/queue-name: main}}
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
kind: CronJob
metadata: {name: zone-in-schedule}
spec:
  schedule: TZ=UTC 0 3 * * *
  jobTemplate:
    metadata: {labels: {kueue.x-k8s.io/queue-name: main}}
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
kind: CronJob
metadata: {name: selector}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    metadata: {labels: {kueue.x-k8s.io/queue-name: main}}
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
kind: StatefulSet
metadata: {name: claims, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 2
  selector: {matchLabels: {app: claims}}
  template:
    metadata: {labels: {app: claims}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: data, mountPath: /d}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: on-delete, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  selector: {matchLabels: {app: on-delete}}
  template:
    metadata: {labels: {app: on-delete}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: service, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  selector: {matchLabels: {app: service}}
  template:
    metadata: {labels: {app: service}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  serviceName: a.b
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: both-zero, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  selector: {matchLabels: {app: both-zero}}
  template:
    metadata: {labels: {app: both-zero}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: deadline, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 1
  selector: {matchLabels: {app: deadline}}
  template:
    metadata: {labels: {app: deadline}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      activeDeadlineSeconds: 60
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreate, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicas: 3
  selector: {matchLabels: {app: recreate}}
  template:
    metadata: {labels: {app: recreate}}
    spec:
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
  strategy: {type: Recreate}
