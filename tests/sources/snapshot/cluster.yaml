# What the test cluster holds, besides its nodes and queues.
apiVersion: v1
kind: Namespace
metadata:
  name: research
  labels: {team: vision}
  annotations: {owner: private-annotation}
---
apiVersion: v1
kind: Namespace
metadata: {name: kueue-system}
---
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: research}
stringData: {password: private-password}
---
apiVersion: v1
kind: LimitRange
metadata: {name: ceiling, namespace: research}
spec:
  limits:
  - {type: Container, min: {cpu: 100m}}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: gvisor}
handler: runsc
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kueue-manager-config, namespace: kueue-system}
data:
  controller_manager_config.yaml: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    metrics: {bindAddress: "192.0.2.9:8443"}
    integrations: {frameworks: [batch/job]}
    resources: {excludeResourcePrefixes: [cpu]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kueue-controller-manager, namespace: kueue-system}
spec:
  selector: {matchLabels: {app: kueue}}
  template:
    metadata: {labels: {app: kueue}}
    spec:
      containers:
      - {name: manager, image: "registry.example/kueue/kueue:v0.18.1", args: [--feature-gates=PartialAdmission=false]}
      volumes:
      - {name: config, configMap: {name: kueue-manager-config}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: kube-system}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      containers:
      - {name: agent, image: "logs:1", resources: {limits: {cpu: 500m}}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors:
  - cel: {expression: 'device.driver == "gpu.example.com"'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: private-node-1-gpu-x7k2p}
spec:
  driver: gpu.example.com
  nodeName: private-node-1
  pool: {name: private-node-1, generation: 7, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes: {uuid: {string: private-uuid}, model: {string: a100}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: namespaces-have-a-cost-centre}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
  validations:
  - expression: "has(object.metadata.labels) && 'cost-centre' in object.metadata.labels"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: namespaces-have-a-cost-centre}
spec: {policyName: namespaces-have-a-cost-centre, validationActions: [Deny]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: queue-viewer}
rules:
- {apiGroups: [kueue.x-k8s.io], resources: ["*"], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: queue-viewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: queue-viewer}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: viewers}
