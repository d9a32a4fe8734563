# Every batch job names a LocalQueue, so that none runs outside the quotas. A cluster can run this policy too.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: queue-label-required
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [batch], apiVersions: ["*"], operations: [CREATE], resources: [jobs]}
    - {apiGroups: [jobset.x-k8s.io], apiVersions: ["*"], operations: [CREATE], resources: [jobsets]}
    - {apiGroups: [ray.io], apiVersions: ["*"], operations: [CREATE], resources: [rayclusters, rayjobs]}
    - {apiGroups: [trainer.kubeflow.org], apiVersions: ["*"], operations: [CREATE], resources: [trainjobs]}
    - {apiGroups: [workload.codeflare.dev], apiVersions: ["*"], operations: [CREATE], resources: [appwrappers]}
    - {apiGroups: [sparkoperator.k8s.io], apiVersions: ["*"], operations: [CREATE], resources: [sparkapplications]}
    - apiGroups: [kubeflow.org]
      apiVersions: ["*"]
      operations: [CREATE]
      resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
  matchConditions:
  - name: not-part-of-a-larger-job
    expression: object.metadata.?ownerReferences.orValue([]).all(owner, owner.kind == 'CronJob')
  validations:
  - expression: object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != ''
    message: add the label kueue.x-k8s.io/queue-name, with the name of a LocalQueue
