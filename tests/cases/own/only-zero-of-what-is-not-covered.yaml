apiVersion: v1
kind: Node
metadata: {name: n1, labels: {pool: a, kubernetes.io/hostname: n1}}
status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9}, capacity: {cpu: 8, memory: 8Gi, pods: 9}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: hosts}
spec: {levels: [{nodeLabel: kubernetes.io/hostname}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: placed}
spec: {nodeLabels: {pool: a}, topologyName: hosts}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: empty}
spec:
  namespaceSelector: {}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: empty, namespace: default}
spec: {clusterQueue: empty}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: placed}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: placed, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: placed, namespace: default}
spec: {clusterQueue: placed}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: plain}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu]
    flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: plain, namespace: default}
spec: {clusterQueue: plain}
---
apiVersion: batch/v1
kind: Job
metadata: {name: in-empty, namespace: default, labels: {kueue.x-k8s.io/queue-name: empty}}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: in-placed, namespace: default, labels: {kueue.x-k8s.io/queue-name: placed}}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: required, namespace: default, labels: {kueue.x-k8s.io/queue-name: placed}}
spec:
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}}
    spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: zero-last, namespace: default, labels: {kueue.x-k8s.io/queue-name: plain}}
spec:
  replicatedJobs:
  - name: s0
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {cpu: 1}}}]}
  - name: s1
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: zero-first, namespace: default, labels: {kueue.x-k8s.io/queue-name: plain}}
spec:
  replicatedJobs:
  - name: s0
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
  - name: s1
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {cpu: 1}}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: zero-first-too-big, namespace: default, labels: {kueue.x-k8s.io/queue-name: plain}}
spec:
  replicatedJobs:
  - name: s0
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
  - name: s1
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {cpu: 9}}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: zero-last-placed, namespace: default, labels: {kueue.x-k8s.io/queue-name: placed}}
spec:
  replicatedJobs:
  - name: s0
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {cpu: 1}}}]}
  - name: s1
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: trainer:1, resources: {requests: {memory: 0}}}]}
