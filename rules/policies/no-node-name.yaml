# No pod names its node, which would take it past the scheduler and the flavor that Kueue chose.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: no-node-name
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}
  validations:
  - expression: kqlint.podSets.all(set, !has(set.template.spec.nodeName))
    message: remove nodeName, and use a nodeSelector
