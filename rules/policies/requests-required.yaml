# Every container states its cpu and memory, since Kueue charges nothing for what is not requested.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: requests-required
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}
  validations:
  - expression: >-
      kqlint.podSets.all(set, set.template.spec.containers.all(container, ['cpu', 'memory'].all(name,
        [set.template.spec, container].exists(holder,
          holder.?resources.?limits[?name].hasValue() || holder.?resources.?requests[?name].hasValue()))))
    message: give every container, or the pod as a whole, a request for cpu and for memory
