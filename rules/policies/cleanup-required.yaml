# Finished jobs are deleted after a while. A cluster can run this policy too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cleanup-required
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [batch], apiVersions: ["*"], operations: [CREATE], resources: [jobs]}
    - {apiGroups: [jobset.x-k8s.io], apiVersions: ["*"], operations: [CREATE], resources: [jobsets]}
    - {apiGroups: [ray.io], apiVersions: ["*"], operations: [CREATE], resources: [rayjobs]}
    - apiGroups: [kubeflow.org]
      apiVersions: ["*"]
      operations: [CREATE]
      resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
  matchConditions:
  - name: not-cleaned-up-by-an-owner
    expression: "!has(object.metadata.ownerReferences)"
  validations:
  - expression: object.kind == 'RayJob' || has(object.spec.?runPolicy.orValue(object.spec).ttlSecondsAfterFinished)
    message: set ttlSecondsAfterFinished, so that the job and its pods are deleted once it has finished
  - expression: >-
      object.kind != 'RayJob' || has(object.spec.clusterSelector) || has(object.spec.deletionStrategy) ||
      object.spec.?shutdownAfterJobFinishes.orValue(false)
    message: set shutdownAfterJobFinishes to true, so that its Ray cluster is deleted once it has finished
