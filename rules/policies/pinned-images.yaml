# Every image has a digest, or a tag other than latest, so that a job which waits runs what was reviewed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pinned-images
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}
  validations:
  - expression: >-
      kqlint.podSets.all(set,
        (set.template.spec.?containers.orValue([]) + set.template.spec.?initContainers.orValue([])).all(container,
          !has(container.image) || container.image.matches(':[^/:]+$') && !container.image.endsWith(':latest')))
    message: pin every image to a digest, or to a tag other than latest
