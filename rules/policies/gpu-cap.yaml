# No workload holds more than 8 GPUs at once, over all its pods. For another cap, copy this file.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gpu-cap
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}
  variables:
  - name: cap
    expression: "8"
  - name: gpus
    expression: kqlint.requests['amd.com/gpu'] + kqlint.requests['nvidia.com/gpu']
  validations:
  - expression: variables.gpus <= variables.cap
    messageExpression: "'it asks for %d GPUs in all, and the cap is %d'.format([variables.gpus, variables.cap])"
