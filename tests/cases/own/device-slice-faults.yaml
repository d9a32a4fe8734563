# Slices, classes and claims that are refused, and the pods that need them.
apiVersion: v1
kind: Node
metadata: {name: host-a, labels: {kubernetes.io/hostname: host-a}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: v1
kind: Node
metadata: {name: host-b, labels: {kubernetes.io/hostname: host-b}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec:
  selectors: [{cel: {expression: device.driver == 'gpu.accel.example'}}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: any-driver}
spec: {selectors: [{cel: {expression: 'true'}}]}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: broken}
spec: {selectors: [{cel: {expression: device.driver}}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: host-b}
spec:
  driver: gpu.accel.example
  nodeName: host-b
  pool: {name: host-b, generation: 1, resourceSliceCount: 1}
  devices: [{name: dev-0, attributes: {model: {string: a, int: 1}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: versions}
spec:
  driver: gpu.accel.example
  nodeName: host-b
  pool: {name: versions, generation: 1, resourceSliceCount: 1}
  devices: [{name: dev-0, attributes: {v: {version: '1.2'}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: good}
spec:
  driver: gpu.accel.example
  nodeName: host-a
  pool: {name: good, generation: 1, resourceSliceCount: 1}
  devices:
  - {name: dev-0, attributes: {fast: {bool: true}}}
  - {name: dev-1}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: some}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: some}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: some}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: guarded}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors:
          - cel:
              expression: '''fast'' in device.attributes[''gpu.accel.example''] && device.attributes[''gpu.accel.example''].fast'
---
apiVersion: batch/v1
kind: Job
metadata: {name: guarded}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: guarded}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: refused-class}
spec:
  spec:
    devices: {requests: [{name: gpu, exactly: {deviceClassName: broken}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: refused-class}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: refused-class}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: zero}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 0}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: zero}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: zero}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: all-with-count}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly: {deviceClassName: gpu, count: 2, allocationMode: All}
---
apiVersion: batch/v1
kind: Job
metadata: {name: all-with-count}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: all-with-count}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: same-names}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu}}
      - {name: gpu, exactly: {deviceClassName: gpu}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: same-names}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: same-names}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-classes}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 2}}
      - {name: more, exactly: {deviceClassName: any-driver}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: two-classes}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: two-classes}]
