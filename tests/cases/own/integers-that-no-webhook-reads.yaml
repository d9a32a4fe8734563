# With no webhook to decode it, an object keeps a number beyond 32 bits.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ProvisioningRequestConfig
metadata: {name: retries}
spec:
  provisioningClassName: example.com
  retryStrategy: {backoffLimitCount: 2147483648}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: nodes}
spec:
  mlPolicy: {numNodes: 2147483648}
  template:
    spec:
      replicatedJobs:
      - name: node
        replicas: 1
        template:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                - name: main
                  image: registry.example/app:1
                  resources: {requests: {cpu: 1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ProvisioningRequestConfig
metadata: {name: negative}
spec: {provisioningClassName: Not Valid}
