# Host names, DNS settings and host namespaces.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: dns-none}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      dnsPolicy: None
---
apiVersion: batch/v1
kind: Job
metadata: {name: four-servers}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      dnsConfig: {nameservers: [10.0.0.1, 10.0.0.2, 10.0.0.3, 10.0.0.4]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: underscore-search}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      dnsConfig: {searches: [_svc.example.com]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: dotted-hostname}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      hostname: a.b
---
apiVersion: batch/v1
kind: Job
metadata: {name: alias}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      hostAliases: [{ip: 10.0.0.256, hostnames: [a]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: shared-pid}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      hostPID: true
      shareProcessNamespace: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: user-namespace}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      hostUsers: false
      hostNetwork: true
---
apiVersion: batch/v1
kind: Job
metadata: {name: readiness-gate}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      readinessGates: [{conditionType: a b}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: overhead}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      overhead: {cpu: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ephemeral}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      ephemeralContainers: [{name: debug, image: 'registry.example/app:1'}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: negative-grace}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      terminationGracePeriodSeconds: -1
---
apiVersion: batch/v1
kind: Job
metadata: {name: sysctl}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      hostNetwork: true
      securityContext: {sysctls: [{name: net.core.somaxconn, value: '1024'}]}
