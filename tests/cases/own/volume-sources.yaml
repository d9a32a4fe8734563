# Volume sources and mounts that are refused or taken.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: relative-nfs}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes: [{name: v, nfs: {server: files, path: data}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: short-token}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes:
      - name: v
        projected:
          sources: [{serviceAccountToken: {path: t, expirationSeconds: 60}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: same-path}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes:
      - name: v
        projected:
          sources:
          - {configMap: {name: a, items: [{key: k, path: p}]}}
          - {secret: {name: b, items: [{key: k, path: p}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: backstep}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes: [{name: v, hostPath: {path: /a/../b}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: both-sub-paths}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v, subPath: a, subPathExpr: b}]
      volumes: [{name: v, emptyDir: {}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: bidirectional}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v, mountPropagation: Bidirectional}]
      volumes: [{name: v, emptyDir: {}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: recursive}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v, recursiveReadOnly: Enabled}]
      volumes: [{name: v, emptyDir: {}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: odd-medium}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes: [{name: v, emptyDir: {medium: memory}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-modes}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes:
      - name: v
        ephemeral:
          volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-container}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes:
      - name: v
        downwardAPI: {items: [{path: p, resourceFieldRef: {resource: limits.cpu}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: csi}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        volumeMounts: [{name: v, mountPath: /v}]
      volumes: [{name: v, csi: {driver: Files.Example}}]
