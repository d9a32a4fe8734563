# A cluster's facts, written by `kqlint snapshot`. Take it again rather than edit it.
apiVersion: kqlint/v1
kind: Snapshot
kubernetesVersion: "1.34"
kueueVersion: "0.18"
autoscaled: false
extendedResourceToleration: null
schedulers:
- default-scheduler
complete:
- AdmissionCheck
- ClusterQueue
- Cohort
- Configuration
- DeviceClass
- DeviceTaintRule
- LimitRange
- LocalQueue
- MultiKueueCluster
- MultiKueueConfig
- Namespace
- Node
- NodePool
- PriorityClass
- ProvisioningRequestConfig
- ResourceFlavor
- ResourceQuota
- ResourceSlice
- RuntimeClass
- Scheduler
- Topology
- ValidatingAdmissionPolicy
- ValidatingAdmissionPolicyBinding
- WorkloadPriorityClass
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks:
  - batch/job
resources:
  excludeResourcePrefixes:
  - cpu
featureGates:
  PartialAdmission: false
---
apiVersion: kqlint/v1
kind: NodeGroup
metadata:
  name: a100
spec:
  size: 3
  labels:
    cloud.google.com/gke-nodepool: a100
    uplink: "<withheld>"
  taints: []
  cordoned: false
  ready: true
  allocatable:
    cpu: "47500m"
    memory: "335544323Ki"
    nvidia.com/gpu: "4"
    pods: "109"
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
  namespace: research
spec:
  clusterQueue: pool
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: pool
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources:
    - cpu
    - memory
    - nvidia.com/gpu
    flavors:
    - name: a100
      resources:
      - name: cpu
        nominalQuota: 64
      - name: memory
        nominalQuota: "1Ti"
      - name: nvidia.com/gpu
        nominalQuota: 6
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: a100
spec: {}
---
apiVersion: v1
kind: Namespace
metadata:
  name: default
  labels:
    kubernetes.io/metadata.name: default
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-node-lease
  labels:
    kubernetes.io/metadata.name: kube-node-lease
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-public
  labels:
    kubernetes.io/metadata.name: kube-public
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
  labels:
    kubernetes.io/metadata.name: kube-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: kueue-system
  labels:
    kubernetes.io/metadata.name: kueue-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: research
  labels:
    kubernetes.io/metadata.name: research
    team: vision
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: gvisor
handler: runsc
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-cluster-critical
value: 2000000000
preemptionPolicy: PreemptLowerPriority
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-node-critical
value: 2000001000
preemptionPolicy: PreemptLowerPriority
---
apiVersion: v1
kind: LimitRange
metadata:
  name: ceiling
  namespace: research
spec:
  limits:
  - defaultRequest:
      cpu: "100m"
    min:
      cpu: "100m"
    type: Container
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: namespaces-have-a-cost-centre
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - namespaces
      scope: "*"
  validations:
  - expression: has(object.metadata.labels) && 'cost-centre' in object.metadata.labels
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: namespaces-have-a-cost-centre
spec:
  policyName: namespaces-have-a-cost-centre
  validationActions:
  - Deny
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: gpu.example.com
spec:
  selectors:
  - cel:
      expression: device.driver == "gpu.example.com"
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: slice-0001
spec:
  devices:
  - attributes:
      model:
        string: a100
      uuid:
        string: withheld
    name: gpu-0
  driver: gpu.example.com
  nodeName: a100-1
  pool:
    generation: 1
    name: a100-1
    resourceSliceCount: 1
