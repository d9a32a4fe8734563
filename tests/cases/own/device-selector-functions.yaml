# Versions, quantities and macros in device selectors.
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
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: version}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          count: 2
          selectors:
          - cel:
              expression: device.attributes['gpu.accel.example'].driver.isGreaterThan(semver('2.0.0'))
---
apiVersion: batch/v1
kind: Job
metadata: {name: version}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: version}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: major}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          count: 2
          selectors:
          - cel: {expression: 'device.attributes[''gpu.accel.example''].driver.major() == 2'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: major}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: major}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: bound}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors:
          - cel:
              expression: cel.bind(g, device.attributes['gpu.accel.example'], g.numa == 1 && 'numa' in g)
---
apiVersion: batch/v1
kind: Job
metadata: {name: bound}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: bound}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: other-domain}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          count: 3
          selectors: [{cel: {expression: '!has(device.attributes[''none.example''].x)'}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: other-domain}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: other-domain}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: version-as-text}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors:
          - cel: {expression: 'device.attributes[''gpu.accel.example''].driver == ''1.2.0'''}
---
apiVersion: batch/v1
kind: Job
metadata: {name: version-as-text}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: version-as-text}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: sum}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors:
          - cel:
              expression: device.capacity['gpu.accel.example'].memory.add(quantity('1Gi')).compareTo(quantity('81Gi')) ==
                0
---
apiVersion: batch/v1
kind: Job
metadata: {name: sum}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: sum}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: not-boolean}
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu
          selectors: [{cel: {expression: 'device.attributes[''gpu.accel.example''].numa'}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: not-boolean}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: not-boolean}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: admin}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, adminAccess: true}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: admin}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: admin}]
