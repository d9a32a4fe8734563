# Every job has a time limit, so that a hung one gives its quota back. A cluster can run this policy too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: deadline-required
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [batch], apiVersions: ["*"], operations: [CREATE], resources: [jobs]}
    - {apiGroups: [ray.io], apiVersions: ["*"], operations: [CREATE], resources: [rayjobs]}
    - apiGroups: [kubeflow.org]
      apiVersions: ["*"]
      operations: [CREATE]
      resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
  matchConditions:
  - name: not-part-of-a-larger-job
    expression: object.metadata.?ownerReferences.orValue([]).all(owner, owner.kind == 'CronJob')
  validations:
  - expression: >-
      object.metadata.?labels[?'kueue.x-k8s.io/max-exec-time-seconds'].hasValue() ||
      object.spec.?runPolicy.orValue(object.spec).?activeDeadlineSeconds.hasValue()
    message: set activeDeadlineSeconds, or the label kueue.x-k8s.io/max-exec-time-seconds
