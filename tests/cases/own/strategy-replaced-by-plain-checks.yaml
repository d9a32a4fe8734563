# In v1beta1 the plain list of checks replaces the strategy, faults and all.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: check}
spec: {controllerName: example.com/check}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: foreign-flavor}
spec:
  namespaceSelector: {}
  admissionChecks: [check]
  admissionChecksStrategy: {admissionChecks: [{name: check, onFlavors: [other]}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 1}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: no-name}
spec:
  namespaceSelector: {}
  admissionChecks: [check]
  admissionChecksStrategy: {admissionChecks: [{onFlavors: [any]}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 1}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: bad-flavor-name}
spec:
  namespaceSelector: {}
  admissionChecks: [check]
  admissionChecksStrategy: {admissionChecks: [{name: check, onFlavors: [Not_Valid]}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 1}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: wrong-type}
spec:
  namespaceSelector: {}
  admissionChecks: [check]
  admissionChecksStrategy: {admissionChecks: [{name: check, onFlavors: any}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 1}]}]
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: unknown-field}
spec:
  namespaceSelector: {}
  admissionChecks: [check]
  admissionChecksStrategy: {admissionChecks: [{name: check, flavors: [any]}]}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: any, resources: [{name: cpu, nominalQuota: 1}]}]
