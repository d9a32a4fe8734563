# Policies for CREATE and UPDATE see the job again once Kueue has changed it.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host, pool: a}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a}
spec: {nodeLabels: {pool: a}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: a, resources: [{name: cpu, nominalQuota: 8}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: suspended}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [jobs]
    objectSelector: {matchLabels: {rule: suspended}}
  validations: [{expression: object.spec.suspend == true}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: suspended}
spec: {policyName: suspended, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-selector}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [jobs]
    objectSelector: {matchLabels: {rule: no-selector}}
  validations: [{expression: '!has(object.spec.template.spec.nodeSelector)'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-selector}
spec: {policyName: no-selector, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: on-create}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [jobs]
    objectSelector: {matchLabels: {rule: on-create}}
  validations:
  - expression: request.operation != 'CREATE' || object.spec.suspend == true
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: on-create}
spec: {policyName: on-create, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: same-size}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [jobs]
    objectSelector: {matchLabels: {rule: same-size}}
  validations:
  - expression: oldObject == null || oldObject.spec.parallelism == object.spec.parallelism
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: same-size}
spec: {policyName: same-size, validationActions: [Deny]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: suspended
  labels: {kueue.x-k8s.io/queue-name: main, rule: suspended}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: no-selector
  labels: {kueue.x-k8s.io/queue-name: main, rule: no-selector}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: on-create
  labels: {kueue.x-k8s.io/queue-name: main, rule: on-create}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: same-size
  labels: {kueue.x-k8s.io/queue-name: main, rule: same-size}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: shrunk
  labels: {kueue.x-k8s.io/queue-name: main, rule: same-size}
  annotations: {kueue.x-k8s.io/job-min-parallelism: '2'}
spec:
  parallelism: 12
  completions: 12
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
