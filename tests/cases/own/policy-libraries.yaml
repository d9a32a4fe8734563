# The libraries that Kubernetes adds to CEL.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: sum}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: object.spec.template.spec.containers.map(c, quantity(c.resources.requests.cpu).asApproximateFloat()).sum()
      * double(object.spec.parallelism) <= 2.0
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('sum')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: sum}
spec: {policyName: sum, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: url}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: url(object.metadata.annotations['docs']).getScheme() == 'https'
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('url')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: url}
spec: {policyName: url, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: whole}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: object.spec.template.spec.containers.all(c, quantity(c.resources.requests.memory).asInteger() % 1024 == 0
      && c.resources.requests.memory.endsWith('Gi'))
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('whole')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: whole}
spec: {policyName: whole, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: time}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: duration(object.metadata.?annotations.limit.orValue('0s')) <= duration('2h')
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('time')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: time}
spec: {policyName: time, validationActions: [Deny]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sum-at-most}
spec:
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 500m}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sum-over}
spec:
  parallelism: 5
  completions: 5
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 500m}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: url-good, annotations: {docs: 'https://docs.example/a'}}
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
metadata: {name: url-broken, annotations: {docs: docs.example}}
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
metadata: {name: whole-rewritten}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 2048Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: whole-fraction}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {memory: 1.5Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: time-days, annotations: {limit: 1d}}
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
metadata: {name: time-absent}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
