# Host ports that differ by protocol or address, and other room on a node.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable:
    cpu: '16'
    memory: 64Gi
    pods: '110'
    ephemeral-storage: 10Gi
    hugepages-1Gi: 2Gi
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-addresses}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        ports:
        - {containerPort: 80, hostPort: 80, hostIP: 10.0.0.1}
        - {containerPort: 81, hostPort: 80, hostIP: 10.0.0.2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-protocols}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        ports:
        - {containerPort: 53, hostPort: 53}
        - {containerPort: 53, hostPort: 53, protocol: UDP}
---
apiVersion: batch/v1
kind: Job
metadata: {name: host-network}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      hostNetwork: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: disk}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {ephemeral-storage: 4Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: memory-volume}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      volumes: [{name: shm, emptyDir: {medium: Memory, sizeLimit: 1Ti}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: pages}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}, limits: {hugepages-1Gi: 1Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: windows}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      os: {name: windows}
---
apiVersion: batch/v1
kind: Job
metadata: {name: tiny}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 5333400u}}
