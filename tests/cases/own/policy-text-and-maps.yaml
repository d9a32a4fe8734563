# Strings, maps and optionals in policies.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: image}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: object.spec.template.spec.containers.all(c, c.image.split(':').size() == 2 && c.image.find('^[^/]+').endsWith('.example')
      && !c.image.matches('(?i):LATEST$'))
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('image')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: image}
spec: {policyName: image, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: labels}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: object.metadata.labels.all(k, v, k.lowerAscii() == k && v.size() <= 5)
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('labels')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: labels}
spec: {policyName: labels, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: env}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: object.spec.template.spec.containers.all(c, c.?env.orValue([]).map(e, e.name).isSorted() && c.?env[0].value.orValue('')
      != 'x')
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('env')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: env}
spec: {policyName: env, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: ratio}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [batch]
      apiVersions: [v1]
      operations: [CREATE]
      resources: [jobs]
  validations:
  - expression: "10 / object.spec.parallelism >= 2 && int(object.metadata.annotations['hours']) < 24"
  matchConditions: [{name: own, expression: object.metadata.name.startsWith('ratio')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: ratio}
spec: {policyName: ratio, validationActions: [Deny]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: image-port}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example:5000/app:1
        resources: {requests: {cpu: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: image-plain}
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
metadata: {name: labels-short, labels: {team: ml}}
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
metadata: {name: labels-inherited}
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
metadata: {name: env-unsorted}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        env: [{name: B}, {name: A}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: env-no-value}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/app:1
        resources: {requests: {cpu: 1}}
        env: [{name: A}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: ratio-zero, annotations: {hours: '2'}}
spec:
  parallelism: 0
  completions: 0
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
metadata: {name: ratio-fraction, annotations: {hours: '1.5'}}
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
