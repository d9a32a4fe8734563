apiVersion: v1
kind: Node
metadata:
  name: worker
  labels: {kubernetes.io/hostname: worker, kubernetes.io/os: linux, pool: batch, cores: "32", fast: "true"}
status:
  allocatable: {cpu: "32", memory: 128Gi, pods: "110", ephemeral-storage: 200Gi, nvidia.com/gpu: "4", hugepages-2Mi: 2Gi}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ResourceFlavor
metadata: {name: std}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors:
    - {name: std, resources: [{name: cpu, nominalQuota: 16}, {name: memory, nominalQuota: 64Gi}]}
---
apiVersion: kueue.x-k8s.io/v1beta1
kind: LocalQueue
metadata: {name: main, namespace: lab}
spec:
  clusterQueue: main
---
# The name and count have defaults.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: defaults, namespace: lab}
spec:
  queueName: main
  podSets:
  - {template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# Two sets that both default to the name main.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: two-unnamed, namespace: lab}
spec:
  queueName: main
  podSets:
  - {count: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
  - {count: 2, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# No pod sets.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: no-sets, namespace: lab}
spec:
  queueName: main
  podSets: []
---
# A set needs a template.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: no-template, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1}
---
# No dots in a set name.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: set-name, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: worker.a, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# Eighteen sets is the most allowed.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: sets-18, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: s0, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s2, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s3, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s4, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s5, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s6, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s7, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s8, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s9, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s10, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s11, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s12, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s13, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s14, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s15, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s16, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s17, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
---
# Nineteen sets.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: sets-19, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: s0, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s2, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s3, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s4, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s5, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s6, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s7, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s8, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s9, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s10, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s11, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s12, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s13, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s14, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s15, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s16, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s17, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
  - {name: s18, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 100m}}}]}}}
---
# A count of zero beside another set.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: count-zero, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: head, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
  - {name: workers, count: 0, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# A negative count.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: count-negative, namespace: lab}
spec:
  queueName: main
  podSets:
  - {count: -1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# minCount equals count.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: min-equal, namespace: lab}
spec:
  queueName: main
  podSets:
  - {count: 2, minCount: 2, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# minCount is above the default count.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: min-above, namespace: lab}
spec:
  queueName: main
  podSets:
  - {minCount: 2, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# minCount starts at one.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: min-zero, namespace: lab}
spec:
  queueName: main
  podSets:
  - {count: 2, minCount: 0, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# Only one set may have a minCount.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: min-twice, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: a, count: 2, minCount: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
  - {name: b, count: 2, minCount: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# The resource pods is reserved.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: pods, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {pods: 1}}}]}}}
---
# A negative request.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: negative, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: -1}}}]}}}
---
# An unquoted decimal, which a Job would accept.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: decimal, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 0.5}}}]}}}
---
# The template is not validated as a pod: no image, and an invalid container name.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: loose-template, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {containers: [{name: Main_1, resources: {requests: {cpu: 1}}}]}}}
---
# A request above its limit is accepted, and then never admitted.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: above-limit, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}}}
---
# The labels of the template are validated.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: template-label, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {metadata: {labels: {owner: Vision Team}}, spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# An unknown field in the template.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: template-typo, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {nodeSelectors: {pool: batch}, containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# A slice size needs a slice topology.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: slice-size, namespace: lab}
spec:
  queueName: main
  podSets:
  - {count: 2, topologyRequest: {required: rack, podSetSliceSize: 2}, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# A slice topology needs a slice size.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: slice-topology, namespace: lab}
spec:
  queueName: main
  podSets:
  - {count: 2, topologyRequest: {podSetSliceRequiredTopology: rack}, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# The decimal in quotes.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: decimal-quoted, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: "0.5"}}}]}}}
---
# One of two sets has a minCount.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: min-once, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: a, count: 2, minCount: 1, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
  - {name: b, count: 2, template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# Valid labels and free annotations on the template.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: template-labels, namespace: lab}
spec:
  queueName: main
  podSets:
  - {name: main, count: 1, template: {metadata: {labels: {owner: vision}, annotations: {owner: Vision Team}}, spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
---
# v1beta1 calls count required, but defaults it first.
apiVersion: kueue.x-k8s.io/v1beta1
kind: Workload
metadata: {name: defaults-old, namespace: lab}
spec:
  queueName: main
  podSets:
  - {template: {spec: {containers: [{name: main, image: registry.example/tool:1, resources: {requests: {cpu: 1}}}]}}}
