# LimitRanges that the API server takes and refuses.
apiVersion: v1
kind: LimitRange
metadata: {namespace: default}
spec: {limits: [{type: Container, max: {cpu: 4}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: pod-default}
spec: {limits: [{type: Pod, default: {cpu: 1}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: min-above-max}
spec: {limits: [{type: Container, min: {cpu: 2}, max: {cpu: 1}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: ratio-below-one}
spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: 500m}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: twice}
spec:
  limits:
  - {type: Container, max: {cpu: 2}}
  - {type: Container, min: {cpu: 1}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: gpu-defaults}
spec:
  limits:
  - type: Container
    default: {nvidia.com/gpu: 2}
    defaultRequest: {nvidia.com/gpu: 1}
---
apiVersion: v1
kind: LimitRange
metadata: {name: claims}
spec: {limits: [{type: PersistentVolumeClaim}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: empty}
spec: {limits: []}
---
apiVersion: v1
kind: LimitRange
metadata: {name: custom-type}
spec: {limits: [{type: example.com/thing}]}
