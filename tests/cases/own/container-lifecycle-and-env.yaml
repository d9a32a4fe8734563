# Hooks, resize policies and sources of environment variables.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: long-sleep}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        lifecycle: {preStop: {sleep: {seconds: 31}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero-sleep}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        lifecycle: {preStop: {sleep: {seconds: 0}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: resize}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: init-hook}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      initContainers:
      - name: i
        image: registry.example/app:1
        lifecycle: {postStart: {exec: {command: [sh]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: all-labels}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: gpu-field}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        env:
        - name: A
          valueFrom: {resourceFieldRef: {resource: limits.nvidia.com/gpu}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: divisor}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        env:
        - name: A
          valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-sources}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        envFrom: [{configMapRef: {name: a}, secretRef: {name: b}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: privileged}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        securityContext: {privileged: true, allowPrivilegeEscalation: false}
---
apiVersion: batch/v1
kind: Job
metadata: {name: proc-mount}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        securityContext: {procMount: Unmasked}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-gpu}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resources: {limits: {nvidia.com/gpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: pod-level-small}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}, limits: {cpu: 4}}
      resources: {limits: {cpu: 2}}
