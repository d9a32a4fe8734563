# Claims against ResourceQuota, and slices that reach nodes by selector.
apiVersion: v1
kind: Node
metadata:
  name: host-a
  labels: {kubernetes.io/hostname: host-a, zone: a}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata:
  name: host-b
  labels: {kubernetes.io/hostname: host-b, zone: b}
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
metadata: {name: zonal}
spec:
  driver: gpu.accel.example
  pool: {name: zonal, generation: 1, resourceSliceCount: 1}
  nodeSelector:
    nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]
  devices: [{name: dev-0}, {name: dev-1}, {name: dev-2}, {name: dev-3}]
---
apiVersion: v1
kind: Namespace
metadata: {name: capped}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: devices, namespace: capped}
spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: 2}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: capped, namespace: capped}
spec:
  spec:
    devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: capped, namespace: capped}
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
      resourceClaims: [{name: gpu, resourceClaimTemplateName: capped}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: all, namespace: capped}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly: {deviceClassName: gpu, allocationMode: All}
---
apiVersion: batch/v1
kind: Job
metadata: {name: all, namespace: capped}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: all}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one}
spec:
  spec:
    devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: wrong-zone}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
      nodeSelector: {zone: b}
---
apiVersion: batch/v1
kind: Job
metadata: {name: five}
spec:
  parallelism: 5
  completions: 5
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: no-requests}
spec: {spec: {devices: {requests: []}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-requests}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: no-requests}]
