# Devices of one claim that must share an attribute.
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
kind: DeviceClass
metadata: {name: nic}
spec: {selectors: [{cel: {expression: device.driver == 'nic.example'}}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: nics}
spec:
  driver: nic.example
  nodeName: host
  pool: {name: nics, generation: 1, resourceSliceCount: 1}
  devices: [{name: dev-0, attributes: {pci.example/root: {string: r1}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: pair}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]
      constraints: [{matchAttribute: gpu.accel.example/numa}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: pair}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: pair}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: triple}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]
      constraints: [{matchAttribute: gpu.accel.example/numa}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: triple}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: triple}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: with-nic}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu}}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: pci.example/root}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: with-nic}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: with-nic}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: pair-with-nic}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 2}}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{matchAttribute: pci.example/root}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: pair-with-nic}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: pair-with-nic}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: only-named}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu, count: 2}}
      - {name: nic, exactly: {deviceClassName: nic}}
      constraints: [{requests: [gpu], matchAttribute: pci.example/root}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: only-named}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: only-named}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: no-domain}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]
      constraints: [{matchAttribute: numa}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-domain}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: no-domain}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: unknown-request}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]
      constraints: [{requests: [other], matchAttribute: pci.example/root}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: unknown-request}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
      resourceClaims: [{name: gpu, resourceClaimTemplateName: unknown-request}]
