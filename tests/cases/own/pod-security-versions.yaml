# Pod Security at pinned versions, and with user namespaces.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: old
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.26
---
apiVersion: v1
kind: Namespace
metadata: {name: new, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: strict
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sysctl-old, namespace: old}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: '60'}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sysctl-new, namespace: new}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: '60'}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: probe-host-old, namespace: old}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        livenessProbe: {tcpSocket: {host: db, port: 80}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: probe-host-new, namespace: new}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        livenessProbe: {tcpSocket: {host: db, port: 80}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: apparmor, namespace: new}
spec:
  template:
    metadata:
      annotations: {container.apparmor.security.beta.kubernetes.io/main: unconfined}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: selinux, namespace: new}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        securityContext: {seLinuxOptions: {type: container_engine_t}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: windows, namespace: strict}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      os: {name: windows}
      securityContext: {runAsNonRoot: true}
---
apiVersion: batch/v1
kind: Job
metadata: {name: nfs, namespace: strict}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      volumes: [{name: v, nfs: {server: files, path: /d}}]
