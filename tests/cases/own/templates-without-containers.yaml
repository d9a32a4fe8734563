# Custom resources whose pod template has no spec or no containers.
apiVersion: v1
kind: Node
metadata: {name: host, labels: {kubernetes.io/hostname: host}}
status:
  allocatable: {cpu: '16', memory: 64Gi, pods: '110', nvidia.com/gpu: '8'}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 8}
      - {name: memory, nominalQuota: 32Gi}
      - {name: nvidia.com/gpu, nominalQuota: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: no-pod-spec, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs: [{name: w, replicas: 1, template: {spec: {template: {}}}}]
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: no-template, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {replicatedJobs: [{name: w, replicas: 1, template: {spec: {}}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: no-job-spec, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {replicatedJobs: [{name: w, template: {}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: empty-containers, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  replicatedJobs:
  - name: w
    replicas: 1
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: []}}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: no-head-spec, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {headGroupSpec: {rayStartParams: {}, template: {}}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: no-worker-spec, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
          - name: main
            image: registry.example/app:1
            resources: {requests: {cpu: 1}}
    workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 0
      maxReplicas: 20
      rayStartParams: {}
      template: {}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: no-template, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {mpiReplicaSpecs: {Launcher: {replicas: 1}}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: no-jobs, labels: {kueue.x-k8s.io/queue-name: main}}
spec: {replicatedJobs: []}
