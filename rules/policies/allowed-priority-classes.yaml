# Workloads use only the listed priority classes, or none. For other names, copy this file.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allowed-priority-classes
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}
  variables:
  - name: allowed
    expression: "['low', 'normal', 'high']"
  validations:
  - expression: >-
      kqlint.podSets.all(set, set.template.spec.?priorityClassName.orValue('') in variables.allowed + [''])
    messageExpression: "'priorityClassName must be one of ' + variables.allowed.join(', ')"
  - expression: >-
      object.?spec.?jobTemplate.orValue(object).?metadata.?labels[?'kueue.x-k8s.io/priority-class'].orValue('')
      in variables.allowed + ['']
    messageExpression: "'the label kueue.x-k8s.io/priority-class must be one of ' + variables.allowed.join(', ')"
