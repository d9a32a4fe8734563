admin-access-not-allowed:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                adminAccess: true
  baseline: '{"version": 1, "findings": [{"rule": "admin-access-not-allowed", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "2c845bba548283a61ba74a597e74a9b8"}]}'
admission-check-inactive:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        admissionChecksStrategy:
          admissionChecks:
          - name: capacity
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ProvisioningRequestConfig
      metadata: {name: scale-up}
      spec:
        provisioningClassName: check-capacity.autoscaling.x-k8s.io
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      metadata: {name: capacity}
      spec:
        controllerName: kueue.x-k8s.io/provisioning-request
        parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequest, name: scale-up}
  baseline: '{"version": 1, "findings": [{"rule": "admission-check-inactive", "file": "example.yaml", "object": "AdmissionCheck capacity", "fingerprint": "78325476ed892c355e2e4fa99642c885"}]}'
admission-check-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      metadata: {name: budget}
      spec:
        controllerName: example.com/budget
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        admissionChecksStrategy:
          admissionChecks:
          - name: budgt
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
  baseline: '{"version": 1, "findings": [{"rule": "admission-check-not-found", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "395383442f8568a1ba15c8ff3c4e61f0"}]}'
admission-checks-conflict:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: MultiKueueCluster
      metadata: {name: europe}
      spec:
        clusterSource: {kubeConfig: {locationType: Secret, location: europe}}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: MultiKueueConfig
      metadata: {name: workers}
      spec:
        clusters: [europe]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      metadata: {name: dispatch}
      spec:
        controllerName: kueue.x-k8s.io/multikueue
        parameters: {apiGroup: kueue.x-k8s.io, kind: MultiKueueConfig, name: workers}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ProvisioningRequestConfig
      metadata: {name: scale-up}
      spec:
        provisioningClassName: check-capacity.autoscaling.x-k8s.io
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      metadata: {name: capacity}
      spec:
        controllerName: kueue.x-k8s.io/provisioning-request
        parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: scale-up}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        admissionChecksStrategy:
          admissionChecks:
          - name: dispatch
          - name: capacity
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
  baseline: '{"version": 1, "findings": [{"rule": "admission-checks-conflict", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "598b4275723203222ebe1fd85af1e87e"}]}'
admission-gated:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
        annotations: {kueue.x-k8s.io/admission-gated-by: example.com/review}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "admission-gated", "file": "example.yaml", "object": "Job research/train", "fingerprint": "10e265819f95931009545f381ca3202e"}]}'
api-not-served:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1beta1
      kind: CronJob
      metadata: {name: nightly}
      spec:
        schedule: "0 2 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "api-not-served", "file": "example.yaml", "object": "CronJob nightly", "fingerprint": "77e52012ccd72b614b9a3fa3af8eb0d4"}]}'
autoscaling-not-elastic:
  options: []
  files:
    example.yaml: |
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata:
        name: tune
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        enableInTreeAutoscaling: true
        headGroupSpec:
          rayStartParams: {}
          template: {spec: {containers: [{name: ray, image: ray:2}]}}
  baseline: '{"version": 1, "findings": [{"rule": "autoscaling-not-elastic", "file": "example.yaml", "object": "RayCluster research/tune", "fingerprint": "63bbdb562fcbcfbe6b4354e645c53eea"}]}'
claim-not-declared:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
            containers:
            - name: main
              image: trainer:1
              resources: {claims: [{name: one-gpu}]}
  baseline: '{"version": 1, "findings": [{"rule": "claim-not-declared", "file": "example.yaml", "object": "Job research/train", "fingerprint": "80bd3985e5e55fb4c01decd1d5e8aadf"}]}'
claim-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpu}
  baseline: '{"version": 1, "findings": [{"rule": "claim-not-found", "file": "example.yaml", "object": "Job default/train", "fingerprint": "a0f47de50f116ff7e25e55ab39aa967b"}]}'
claim-not-supported-by-kueue:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: config.kueue.x-k8s.io/v1beta2
      kind: Configuration
      resources:
        deviceClassMappings:
        - {name: example.com/gpu, deviceClassNames: [gpu]}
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
        - coveredResources: [example.com/gpu]
          flavors:
          - {name: any, resources: [{name: example.com/gpu, nominalQuota: 2}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: main}
      spec: {clusterQueue: main}
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        labels: {kueue.x-k8s.io/queue-name: main}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                allocationMode: All
  baseline: '{"version": 1, "findings": [{"rule": "claim-not-supported-by-kueue", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "fa7fb1d17b89380f72543ce9a18aa324"}, {"rule": "queue-covers-only-devices", "file": "example.yaml", "object": "ClusterQueue main", "fingerprint": "20011c7a3e36f5f8acd506974cc11263"}]}'
cluster-queue-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shard}
  baseline: '{"version": 1, "findings": [{"rule": "cluster-queue-not-found", "file": "example.yaml", "object": "LocalQueue research/gpus", "fingerprint": "208fbb7b85976baa429ae38241c103ff"}]}'
cohort-cycle:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        cohortName: labs
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Cohort
      metadata: {name: labs}
      spec:
        parentName: company
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Cohort
      metadata: {name: company}
      spec: {parentName: labs}
  baseline: '{"version": 1, "findings": [{"rule": "cohort-cycle", "file": "example.yaml", "object": "Cohort company", "fingerprint": "3db783b3db3e5e2c30dba50b38b1d1cb"}]}'
conflicting-fields:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        cohortName: labs
        preemption:
          borrowWithinCohort: {policy: LowerPriority}
  baseline: '{"version": 1, "findings": [{"rule": "conflicting-fields", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "6fca9791dbb33233740c4490870299ee"}]}'
controller-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        managedBy: kueue.x-k8s.io/multikueue
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "controller-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "e3d2c81b2a20ac1f6389ae4e35d06d04"}]}'
crd-rule-failed:
  options: []
  files:
    example.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: sweeps.lab.example.com}
      spec:
        group: lab.example.com
        scope: Namespaced
        names: {kind: Sweep, plural: sweeps}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties: {trials: {type: integer}, parallel: {type: integer}}
                  x-kubernetes-validations:
                  - {rule: self.trials >= self.parallel, message: parallel must not exceed trials}
      ---
      apiVersion: lab.example.com/v1
      kind: Sweep
      metadata: {name: search}
      spec:
        trials: 4
        parallel: 8
  baseline: '{"version": 1, "findings": [{"rule": "crd-rule-failed", "file": "example.yaml", "object": "Sweep search", "fingerprint": "b9d523d057de2f8f60cd9eba94ad9e39"}]}'
deployment-paused:
  options: []
  files:
    example.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: serve, namespace: research}
      spec:
        paused: true
        selector: {matchLabels: {app: serve}}
        template:
          metadata: {labels: {app: serve}}
          spec:
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "deployment-paused", "file": "example.yaml", "object": "Deployment research/serve", "fingerprint": "4f7f9ce30b6148a7d0e465aaeacb85d1"}]}'
deprecated-api:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta1
      kind: ResourceFlavor
      metadata: {name: a100}
  baseline: '{"version": 1, "findings": [{"rule": "deprecated-api", "file": "example.yaml", "object": "ResourceFlavor a100", "fingerprint": "9d6cdeb37e35f2d9083b8a7f1564e2bf"}]}'
deprecated-field:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        nodeSelector: {beta.kubernetes.io/arch: amd64}
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "deprecated-field", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "6bcc01789a0411e325e5098412ebcd7a"}]}'
device-class-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpus
  baseline: '{"version": 1, "findings": [{"rule": "device-class-not-found", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "f4b78ab2686b48273f37b454cd98af14"}]}'
device-class-not-mapped:
  options:
  - --closed-world
  files:
    example.yaml: |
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
        - coveredResources: [example.com/gpu]
          flavors:
          - {name: any, resources: [{name: example.com/gpu, nominalQuota: 2}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: main}
      spec: {clusterQueue: main}
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        labels: {kueue.x-k8s.io/queue-name: main}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
  baseline: '{"version": 1, "findings": [{"rule": "device-class-not-mapped", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "7f96e186a4572de015ec43aa7bc5f2d5"}, {"rule": "queue-covers-only-devices", "file": "example.yaml", "object": "ClusterQueue main", "fingerprint": "20011c7a3e36f5f8acd506974cc11263"}]}'
device-constraint-unmet:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                count: 2
            constraints:
            - matchAttribute: gpu.example.com/model
  baseline: '{"version": 1, "findings": [{"rule": "device-constraint-unmet", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "c56ace1c68b9c997db2d1cd3a6dd8380"}]}'
device-selector-does-not-compile:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                selectors:
                - cel:
                    expression: device.capacity['gpu.example.com'].memory >= 40
  baseline: '{"version": 1, "findings": [{"rule": "device-selector-does-not-compile", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "1f4ca03545757a4122f2cb6d82505fb8"}]}'
device-selector-fails:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                selectors:
                - cel:
                    expression: device.attributes['gpu.example.com'].model == 'large'
  baseline: '{"version": 1, "findings": [{"rule": "device-selector-fails", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "353f8e74f180d40a5cd1794b54b433d0"}]}'
device-taint-not-tolerated:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, taints: [{key: example.com/degraded, effect: NoSchedule}]}
        - {name: gpu-1}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                count: 2
  baseline: '{"version": 1, "findings": [{"rule": "device-taint-not-tolerated", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "ad9c08a75b60302dfa7afbf473cbb58e"}]}'
duplicate-entry:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels:
        - nodeLabel: example.com/rack
        - nodeLabel: example.com/rack
  baseline: '{"version": 1, "findings": [{"rule": "duplicate-entry", "file": "example.yaml", "object": "Topology racks", "fingerprint": "a277a33c7e923fe88fe8339b4b5de42f"}]}'
duplicate-key:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: research
        labels: {team: vision}
        labels: {tier: batch}
  baseline: '{"version": 1, "findings": [{"rule": "duplicate-key", "file": "example.yaml", "object": null, "fingerprint": "37a2897334cd448d8ed61f85df8461c3"}]}'
duplicate-object:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: WorkloadPriorityClass
      metadata: {name: urgent}
      value: 1000
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: WorkloadPriorityClass
      metadata: {name: urgent}
      value: 10
  baseline: '{"version": 1, "findings": [{"rule": "duplicate-object", "file": "example.yaml", "object": "WorkloadPriorityClass urgent", "fingerprint": "dd56db9878c454cf6dfed9d1492f88d1"}]}'
elastic-job-unsupported:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
        annotations:
          kueue.x-k8s.io/elastic-job: "true"
          kueue.x-k8s.io/job-min-parallelism: "2"
      spec:
        parallelism: 4
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "elastic-job-unsupported", "file": "example.yaml", "object": "Job research/train", "fingerprint": "ee0a4f560069322c8110a8692d9bd65c"}]}'
flavor-labels-conflict:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: general, resources: [{name: cpu, nominalQuota: 8}]}
        - coveredResources: [nvidia.com/gpu]
          flavors:
          - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {cpu: 2, nvidia.com/gpu: 1}}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {pool: gpu}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: general}
      spec:
        nodeLabels: {pool: general}
  baseline: '{"version": 1, "findings": [{"rule": "flavor-labels-conflict", "file": "example.yaml", "object": "ResourceFlavor a100", "fingerprint": "43e8001cd628c11b7eddd209fb29a7d6"}, {"rule": "queue-covers-only-devices", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "5a9d73b780676b7b37ed8a83496c8e7e"}]}'
flavor-matches-no-node:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: nvidia-a100}
  baseline: '{"version": 1, "findings": [{"rule": "flavor-matches-no-node", "file": "example.yaml", "object": "ResourceFlavor a100", "fingerprint": "9cd320270c969166d3bf0c12ccad5920"}]}'
flavor-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: on-demand}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: ondemand, resources: [{name: cpu, nominalQuota: 8}]}
  baseline: '{"version": 1, "findings": [{"rule": "flavor-not-found", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "af405ff017fda3c5a1031c774144aa68"}]}'
flavor-resources-mismatch:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu, memory]
          flavors:
          - name: a100
            resources:
            - {name: cpu, nominalQuota: 8}
  baseline: '{"version": 1, "findings": [{"rule": "flavor-resources-mismatch", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "6490e42404538efdcddbac0da849236c"}]}'
flavor-taint-not-tolerated:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeTaints: [{key: spot, effect: NoSchedule}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "flavor-taint-not-tolerated", "file": "example.yaml", "object": "Job research/train", "fingerprint": "ce829da8711817cd0354a9200d61f3b9"}]}'
generated-job-label:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          metadata:
            labels: {app: train, job-name: old-train}
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "generated-job-label", "file": "example.yaml", "object": "Job research/train", "fingerprint": "ad40908910ba916fc75fc0b2f99ff109"}]}'
gpu-fraction:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 0.5}}
  baseline: '{"version": 1, "findings": [{"rule": "gpu-fraction", "file": "example.yaml", "object": "Job research/train", "fingerprint": "5d72b23d6cd83cd19f5a26b6e309b93f"}]}'
gpu-limit-missing:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {nvidia.com/gpu: 1}}
  baseline: '{"version": 1, "findings": [{"rule": "gpu-limit-missing", "file": "example.yaml", "object": "Job research/train", "fingerprint": "93f809975d75a5cd26541c3ee4376560"}]}'
gpu-name-misspelt:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpus: 1}}
  baseline: '{"version": 1, "findings": [{"rule": "gpu-name-misspelt", "file": "example.yaml", "object": "Job research/train", "fingerprint": "89d125acc33bbb36736640efd378c91b"}]}'
gpu-request-unequal:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources:
                requests: {nvidia.com/gpu: 1}
                limits: {nvidia.com/gpu: 2}
  baseline: '{"version": 1, "findings": [{"rule": "gpu-request-unequal", "file": "example.yaml", "object": "Job research/train", "fingerprint": "b7515f6ec257ff97f53f785662cf2c7c"}]}'
gpu-runtime-class-missing:
  options: []
  files:
    .kqlint.yaml: |
      gpuRuntimeClass: nvidia
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 1}}
  baseline: '{"version": 1, "findings": [{"rule": "gpu-runtime-class-missing", "file": "example.yaml", "object": "Job research/train", "fingerprint": "951fc48f6a793e887d0b7fc3f21960ad"}]}'
host-port-conflict:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        parallelism: 4
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              ports: [{containerPort: 29500, hostPort: 29500}]
  baseline: '{"version": 1, "findings": [{"rule": "host-port-conflict", "file": "example.yaml", "object": "Job research/train", "fingerprint": "2fa7a581b167f5603a27f6dbb706c00c"}]}'
integration-off:
  options: []
  files:
    example.yaml: |
      apiVersion: config.kueue.x-k8s.io/v1beta2
      kind: Configuration
      integrations:
        frameworks: [jobset.x-k8s.io/jobset]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "integration-off", "file": "example.yaml", "object": "Job research/train", "fingerprint": "4aec6896b3fe97bca1e3fcc0c2f325db"}]}'
invalid-configuration:
  options:
  - --kueue-version
  - '0.19'
  files:
    example.yaml: |
      apiVersion: config.kueue.x-k8s.io/v1beta2
      kind: Configuration
      integrations:
        frameworks: [job]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-configuration", "file": "example.yaml", "object": "Configuration", "fingerprint": "98b4e85f96243067a66b483471adadce"}]}'
invalid-feature-gate:
  options:
  - --kueue-version
  - '0.19'
  files:
    example.yaml: |
      apiVersion: config.kueue.x-k8s.io/v1beta2
      kind: Configuration
      featureGates: {PartialAdmision: true}
  baseline: '{"version": 1, "findings": [{"rule": "invalid-feature-gate", "file": "example.yaml", "object": "Configuration", "fingerprint": "432b609bad963948e1ee5f5be327080e"}]}'
invalid-ignore:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: research
        labels: {team: vision}
        labels: {tier: batch}  # kqlint: ignore[duplicate-keys] generated
  baseline: '{"version": 1, "findings": [{"rule": "duplicate-key", "file": "example.yaml", "object": null, "fingerprint": "af7c39c436da26a45bb975eb2c5ca79b"}, {"rule": "invalid-ignore", "file": "example.yaml", "object": null, "fingerprint": "b0f060b1191348a5ec5cd653e7aa671b"}]}'
invalid-kueue-metadata:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels:
          kueue.x-k8s.io/queue-name: gpus
          kueue.x-k8s.io/max-exec-time-seconds: 1h
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-kueue-metadata", "file": "example.yaml", "object": "Job research/train", "fingerprint": "d4bec72e542adb617aaf1dd1c2964591"}]}'
invalid-label:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {model: meta/llama}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-label", "file": "example.yaml", "object": "Job research/train", "fingerprint": "81a0c69932cae07cbe693b81b280bebb"}]}'
invalid-min-parallelism:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
        annotations: {kueue.x-k8s.io/job-min-parallelism: "4"}
      spec:
        parallelism: 4
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-min-parallelism", "file": "example.yaml", "object": "Job research/train", "fingerprint": "47b521feefffe3092c31860bae124f3b"}]}'
invalid-name:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: Train_V2, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-name", "file": "example.yaml", "object": "Job research/Train_V2", "fingerprint": "d0280def0bb56f42354965a33c0050d5"}]}'
invalid-pod-group:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: train
        namespace: research
        labels:
          kueue.x-k8s.io/queue-name: gpus
          kueue.x-k8s.io/pod-group-name: train
      spec:
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-pod-group", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "bd6c9972ca27ccfc82e79e9b0161f77e"}]}'
invalid-pod-set:
  options: []
  files:
    example.yaml: |
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata:
        name: tune
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        headGroupSpec:
          rayStartParams: {}
          template: {spec: {containers: [{name: ray, image: ray:2}]}}
        workerGroupSpecs:
        - groupName: head
          minReplicas: 1
          maxReplicas: 1
          rayStartParams: {}
          template: {spec: {containers: [{name: ray, image: ray:2}]}}
  baseline: '{"version": 1, "findings": [{"rule": "invalid-pod-set", "file": "example.yaml", "object": "RayCluster research/tune", "fingerprint": "822017ca03fbcb70886823d1a858e257"}]}'
invalid-quantity:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {memory: 16GB}}
  baseline: '{"version": 1, "findings": [{"rule": "invalid-quantity", "file": "example.yaml", "object": "Job research/train", "fingerprint": "b596711e1ae99471c91fee57a836d200"}]}'
invalid-resource-name:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {gpu: 1}}
  baseline: '{"version": 1, "findings": [{"rule": "invalid-resource-name", "file": "example.yaml", "object": "Job research/train", "fingerprint": "82adefdab253e582fff3ede7e63a43f1"}]}'
invalid-restart-policy:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Always
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-restart-policy", "file": "example.yaml", "object": "Job research/train", "fingerprint": "6c90238f166137782ea1f264b82de835"}]}'
invalid-schedule:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: nightly}
      spec:
        schedule: "0 0 2 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-schedule", "file": "example.yaml", "object": "CronJob nightly", "fingerprint": "ab6f27b9428d9f68d6a82a3ab7522392"}]}'
invalid-selector:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector:
          matchExpressions: [{key: team, operator: In}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-selector", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "131e8df47e2b8034fcc68c5c37224440"}]}'
invalid-toleration:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            tolerations: [{key: nvidia.com/gpu, operator: Exists, value: present}]
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-toleration", "file": "example.yaml", "object": "Job research/train", "fingerprint": "2b05d92d0b57742286214a843f042ca8"}]}'
invalid-topology-request:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations:
              kueue.x-k8s.io/podset-required-topology: example.com/block
              kueue.x-k8s.io/podset-preferred-topology: example.com/rack
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "invalid-topology-request", "file": "example.yaml", "object": "Job research/train", "fingerprint": "791fb4b6ade5fd5a8f1d0c17efdabab9"}]}'
invalid-value:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        queueingStrategy: FIFO
  baseline: '{"version": 1, "findings": [{"rule": "invalid-value", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "1b1b89c9b81c8d8b702dea95a8686292"}]}'
invalid-yaml:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: research
        annotations:
          owner: team: vision
  baseline: '{"version": 1, "findings": [{"rule": "invalid-yaml", "file": "example.yaml", "object": null, "fingerprint": "a779ce1187a53f7b505da4438146c447"}]}'
kueue-metadata-ignored:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels:
          kueue.x-k8s.io/queue-name: gpus
        annotations:
          kueue.x-k8s.io/priority-class: urgent
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "kueue-metadata-ignored", "file": "example.yaml", "object": "Job research/train", "fingerprint": "e70f48a9d649eec8fe43be3fff32d8b9"}]}'
limit-range-violated:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: LimitRange
      metadata: {name: bounds, namespace: research}
      spec:
        limits: [{type: Container, max: {cpu: 8}}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {cpu: 16}}
  baseline: '{"version": 1, "findings": [{"rule": "limit-range-violated", "file": "example.yaml", "object": "Job research/train", "fingerprint": "59a1ea2a5d3b29cf00475b33b47197b1"}]}'
limit-without-cohort:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8, borrowingLimit: 4}]}
  baseline: '{"version": 1, "findings": [{"rule": "limit-without-cohort", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "ccbbc6e874f985547bab2432ed0b2cd0"}]}'
local-policy-failed:
  options:
  - --policy
  - no-node-name
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 1
        template:
          spec:
            nodeName: host-a
            restartPolicy: Never
            containers: [{name: main, image: "trainer:1"}]
  baseline: '{"version": 1, "findings": [{"rule": "local-policy-failed", "file": "example.yaml", "object": "Job train", "fingerprint": "243ea8ca82d035afc55b8837fe4fadde"}]}'
local-queue-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: shared}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "local-queue-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "9461cb0b55e622a28437e72c727da593"}]}'
missing-field:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        topologyName: racks
  baseline: '{"version": 1, "findings": [{"rule": "missing-field", "file": "example.yaml", "object": "ResourceFlavor a100", "fingerprint": "505d98499cb1824108c639663f47080e"}]}'
namespace-not-managed:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: kube-system
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "namespace-not-managed", "file": "example.yaml", "object": "Job kube-system/train", "fingerprint": "a0214f98eb3e09c7404bd81531cf1bed"}]}'
namespace-not-selected:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: research
        labels: {team: vision}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {matchLabels: {team: speech}}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
  baseline: '{"version": 1, "findings": [{"rule": "namespace-not-selected", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "16e1cc2cc177dcb049aab7c9456dc0fd"}]}'
namespace-selector-missing:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
  baseline: '{"version": 1, "findings": [{"rule": "namespace-selector-missing", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "0e65350e757a04b4f12cd81be582d063"}]}'
never-at-full-size:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
        annotations: {kueue.x-k8s.io/job-min-parallelism: "2"}
      spec:
        parallelism: 8
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "never-at-full-size", "file": "example.yaml", "object": "Job research/train", "fingerprint": "b27fe91bf7b767423c03637273a12e6b"}]}'
no-matching-device:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                selectors:
                - cel:
                    expression: device.attributes['gpu.example.com'].model == 'huge'
  baseline: '{"version": 1, "findings": [{"rule": "no-matching-device", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "3a82fa4c0cd0ad1fefa8b24552e08fc2"}]}'
no-matching-flavor:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            nodeSelector: {accelerator: h100}
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "no-matching-flavor", "file": "example.yaml", "object": "Job research/train", "fingerprint": "3d22dfd3c50a9d7f6f52ee4d17e959d0"}]}'
no-nodes:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "no-nodes", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "c2bb4c52bb88a8e68cd1c2b5f816397b"}]}'
node-affinity-unmatched:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - {key: accelerator, operator: In, values: [h100]}
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "node-affinity-unmatched", "file": "example.yaml", "object": "Job research/train", "fingerprint": "0b98d29f36d84e14318de91a3c7ed0ff"}]}'
node-cordoned:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      spec: {unschedulable: true}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        nodeSelector: {accelerator: a100}
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "node-cordoned", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "6e412fec328332b353b93155801051f5"}]}'
node-name-unfit:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        nodeName: node-1
        containers:
        - name: main
          image: trainer:1
          resources: {requests: {cpu: 16}}
  baseline: '{"version": 1, "findings": [{"rule": "node-name-unfit", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "086c8d02749db0a3d76af3b141f691d3"}]}'
node-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        nodeName: node-7
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "node-not-found", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "f97429cd58809dd3b97290734a3e340c"}]}'
node-selector-contradiction:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            nodeSelector: {accelerator: a100}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                  - matchExpressions:
                    - {key: accelerator, operator: In, values: [h100]}
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "node-selector-contradiction", "file": "example.yaml", "object": "Job research/train", "fingerprint": "00a4c674dce3ef84309f6e0e5d2313fa"}]}'
node-selector-unmatched:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            nodeSelector: {accelerator: A100}
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "node-selector-unmatched", "file": "example.yaml", "object": "Job research/train", "fingerprint": "b5b364d70de70f797dabf52fb45dc364"}]}'
node-taint-not-tolerated:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
        taints: [{key: dedicated, value: training, effect: NoSchedule}]
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            tolerations: [{key: dedicated, value: train}]
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "node-taint-not-tolerated", "file": "example.yaml", "object": "Job research/train", "fingerprint": "a83f95786803e57964eb4de5411a050a"}]}'
pod-affinity-unmet:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        parallelism: 2
        template:
          metadata:
            labels: {app: train}
          spec:
            restartPolicy: Never
            affinity:
              podAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector: {matchLabels: {app: train}}
                  topologyKey: kubernetes.io/hostname
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 4}}
  baseline: '{"version": 1, "findings": [{"rule": "pod-affinity-unmet", "file": "example.yaml", "object": "Job research/train", "fingerprint": "6d6c3473a5fa322706a53c6b4a1e6a1c"}]}'
pod-anti-affinity-unmet:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        parallelism: 3
        template:
          metadata:
            labels: {app: train}
          spec:
            restartPolicy: Never
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector: {matchLabels: {app: train}}
                  topologyKey: kubernetes.io/hostname
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "pod-anti-affinity-unmet", "file": "example.yaml", "object": "Job research/train", "fingerprint": "5afbc652f426acc7e5460c40f34ffe2f"}]}'
pod-resources-too-small:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        resources: {requests: {cpu: 2}}
        containers:
        - name: main
          image: trainer:1
          resources: {requests: {cpu: 4}}
  baseline: '{"version": 1, "findings": [{"rule": "pod-resources-too-small", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "04abb3edc1c6f4d98463741e04ffbe1c"}]}'
pod-security-violated:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: research
        labels: {pod-security.kubernetes.io/enforce: baseline}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            hostIPC: true
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "pod-security-violated", "file": "example.yaml", "object": "Job research/train", "fingerprint": "60e95e2a1f35a1e0409c8c6f5d126764"}]}'
pod-too-large:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        parallelism: 1
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 8}}
  baseline: '{"version": 1, "findings": [{"rule": "pod-too-large", "file": "example.yaml", "object": "Job research/train", "fingerprint": "1527498d02327a61f3174c42d84c6136"}]}'
policy-denied:
  options: []
  files:
    example.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small-jobs}
      spec:
        matchConstraints:
          resourceRules:
          - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
        validations:
        - expression: object.spec.parallelism <= 4
          message: run at most 4 pods at once
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: small-jobs}
      spec:
        policyName: small-jobs
        validationActions: [Deny]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 8
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "trainer:1"}]
  baseline: '{"version": 1, "findings": [{"rule": "policy-denied", "file": "example.yaml", "object": "Job train", "fingerprint": "4dec4eb90f3f56bed6fbbc8499c7c232"}]}'
policy-does-not-compile:
  options: []
  files:
    example.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small-jobs}
      spec:
        matchConstraints:
          resourceRules:
          - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
        validations:
        - expression: object.spec.parallelism =< 4
          message: run at most 4 pods at once
  baseline: '{"version": 1, "findings": [{"rule": "policy-does-not-compile", "file": "example.yaml", "object": "ValidatingAdmissionPolicy small-jobs", "fingerprint": "7bf1eb6203bbe3c0ae167a94dbbcdb10"}]}'
policy-needs-kqlint:
  options: []
  files:
    example.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small-jobs}
      spec:
        matchConstraints:
          resourceRules:
          - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
        validations:
        - expression: kqlint.podSets.all(set, set.count <= 4)
          message: run at most 4 pods at once
  baseline: '{"version": 1, "findings": [{"rule": "policy-needs-kqlint", "file": "example.yaml", "object": "ValidatingAdmissionPolicy small-jobs", "fingerprint": "378076a57d042618e072e467ac890d61"}]}'
policy-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small-jobs}
      spec:
        matchConstraints:
          resourceRules:
          - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
        validations:
        - expression: object.spec.parallelism <= 4
          message: run at most 4 pods at once
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: small-jobs}
      spec:
        policyName: small-job
        validationActions: [Deny]
  baseline: '{"version": 1, "findings": [{"rule": "policy-not-found", "file": "example.yaml", "object": "ValidatingAdmissionPolicyBinding small-jobs", "fingerprint": "8ae0378473f61eb116ac0ee588d16a1f"}]}'
policy-params-missing:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small-jobs}
      spec:
        paramKind: {apiVersion: v1, kind: ConfigMap}
        matchConstraints:
          resourceRules:
          - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
        validations:
        - expression: object.spec.parallelism <= int(params.data.pods)
          message: run at most 4 pods at once
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 4
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "trainer:1"}]
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: small-jobs}
      spec:
        policyName: small-jobs
        validationActions: [Deny]
        paramRef: {name: limits, parameterNotFoundAction: Deny}
  baseline: '{"version": 1, "findings": [{"rule": "policy-params-missing", "file": "example.yaml", "object": "ValidatingAdmissionPolicyBinding small-jobs", "fingerprint": "ff05c6eeed19bf3a7cf0100cc515dcea"}]}'
policy-warning:
  options: []
  files:
    example.yaml: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small-jobs}
      spec:
        matchConstraints:
          resourceRules:
          - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [jobs]}
        validations:
        - expression: object.spec.parallelism <= 4
          message: run at most 4 pods at once
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: small-jobs}
      spec:
        policyName: small-jobs
        validationActions: [Warn]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train}
      spec:
        parallelism: 8
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: "trainer:1"}]
  baseline: '{"version": 1, "findings": [{"rule": "policy-warning", "file": "example.yaml", "object": "Job train", "fingerprint": "6fa7fc57139545601c74ff218f88fdcc"}]}'
prebuilt-workload-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels:
          kueue.x-k8s.io/queue-name: gpus
          kueue.x-k8s.io/prebuilt-workload-name: reserved
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "prebuilt-workload-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "54d9c94d2865d30d96cba56b4d81afd9"}]}'
priority-class-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: WorkloadPriorityClass
      metadata: {name: urgent}
      value: 1000
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels:
          kueue.x-k8s.io/queue-name: gpus
          kueue.x-k8s.io/priority-class: urgnt
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "priority-class-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "309227d10ceefecc0c825c687f8a8d16"}]}'
priority-conflict:
  options: []
  files:
    example.yaml: |
      apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata: {name: urgent}
      value: 1000
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            priorityClassName: urgent
            priority: 5000
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "priority-conflict", "file": "example.yaml", "object": "Job research/train", "fingerprint": "08764316c3a5302edb8970ef9c84e2ca"}]}'
queue-covers-only-devices:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [nvidia.com/gpu]
          flavors:
          - name: a100
            resources:
            - {name: nvidia.com/gpu, nominalQuota: 8}
  baseline: '{"version": 1, "findings": [{"rule": "queue-covers-only-devices", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "42fa8ccd20d9a74429417ad1a92deb37"}]}'
queue-has-no-quota:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
  baseline: '{"version": 1, "findings": [{"rule": "queue-has-no-quota", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "35adfa44dbb96f2821c096b4c125a50e"}]}'
queue-label-misplaced:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queuename: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "queue-label-misplaced", "file": "example.yaml", "object": "Job research/train", "fingerprint": "f4480ccf208263d6f4eefebb7fc7c38f"}]}'
queue-name-annotation:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        annotations: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "queue-name-annotation", "file": "example.yaml", "object": "Job research/train", "fingerprint": "02b0c533e2bb2cc4a4cc51a931a1fe1e"}]}'
queue-stopped:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        stopPolicy: Hold
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
  baseline: '{"version": 1, "findings": [{"rule": "queue-stopped", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "503fd6b39a3c835fa367687985d45433"}]}'
quota-beyond-nodes:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 96}]}
  baseline: '{"version": 1, "findings": [{"rule": "quota-beyond-nodes", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "4954bd34558073daaf042420e1734792"}]}'
quota-exceeded:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [nvidia.com/gpu]
          flavors:
          - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        parallelism: 4
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 4}}
  baseline: '{"version": 1, "findings": [{"rule": "queue-covers-only-devices", "file": "example.yaml", "object": "ClusterQueue shared", "fingerprint": "42fa8ccd20d9a74429417ad1a92deb37"}, {"rule": "quota-exceeded", "file": "example.yaml", "object": "Job research/train", "fingerprint": "14c8c748a7053675454659a073168547"}]}'
ray-job-not-queueable:
  options: []
  files:
    example.yaml: |
      apiVersion: ray.io/v1
      kind: RayJob
      metadata:
        name: tune
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        entrypoint: python tune.py
        shutdownAfterJobFinishes: true
        clusterSelector: {ray.io/cluster: shared}
  baseline: '{"version": 1, "findings": [{"rule": "ray-job-not-queueable", "file": "example.yaml", "object": "RayJob research/tune", "fingerprint": "f6099847a72f219c8419640210651c38"}]}'
ray-start-params-missing:
  options: []
  files:
    example.yaml: |
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata:
        name: tune
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        headGroupSpec:
          template: {spec: {containers: [{name: ray, image: ray:2}]}}
  baseline: '{"version": 1, "findings": [{"rule": "ray-start-params-missing", "file": "example.yaml", "object": "RayCluster research/tune", "fingerprint": "d0a326888ebcde57c50fe85e8b223ce7"}]}'
reference-not-found:
  options: []
  files:
    .kqlint.yaml: |
      complete: [ServiceAccount]
    example.yaml: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: trainer, namespace: research}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            serviceAccountName: training
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "reference-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "77c51459aae00e250d92cff122afb716"}]}'
replicas-not-admitted:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: serve
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        replicas: 6
        selector: {matchLabels: {app: serve}}
        template:
          metadata: {labels: {app: serve}}
          spec:
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "replicas-not-admitted", "file": "example.yaml", "object": "Deployment research/serve", "fingerprint": "c1d794ab0e25acf7645341ab6faa6393"}]}'
request-above-limit:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources:
                requests: {memory: 32Gi}
                limits: {memory: 16Gi}
  baseline: '{"version": 1, "findings": [{"rule": "request-above-limit", "file": "example.yaml", "object": "Job research/train", "fingerprint": "8399bf6daceeb8a31a516e1e8c744998"}]}'
resource-not-covered:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2, memory: 8Gi}}
  baseline: '{"version": 1, "findings": [{"rule": "resource-not-covered", "file": "example.yaml", "object": "Job research/train", "fingerprint": "afc9358ead89521cca3043245ba6ac8e"}]}'
resource-not-on-nodes:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {amd.com/gpu: 1}}
  baseline: '{"version": 1, "findings": [{"rule": "resource-not-on-nodes", "file": "example.yaml", "object": "Job research/train", "fingerprint": "d29c8e6d5ebc6efef855e82ec526eed5"}]}'
resource-quota-exceeded:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: budget, namespace: research}
      spec:
        hard: {requests.nvidia.com/gpu: 4}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 8}}
  baseline: '{"version": 1, "findings": [{"rule": "resource-quota-exceeded", "file": "example.yaml", "object": "Job research/train", "fingerprint": "de3a5110375a001b2f6664b48b4f83a8"}]}'
resource-quota-key-ignored:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: budget, namespace: research}
      spec:
        hard: {nvidia.com/gpu: 8}
  baseline: '{"version": 1, "findings": [{"rule": "resource-quota-key-ignored", "file": "example.yaml", "object": "ResourceQuota research/budget", "fingerprint": "d805b473af46d5eed74d8130612b1ddc"}]}'
resource-quota-needs-resources:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: budget, namespace: research}
      spec:
        hard: {requests.cpu: 64}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
  baseline: '{"version": 1, "findings": [{"rule": "resource-quota-needs-resources", "file": "example.yaml", "object": "Job research/train", "fingerprint": "1b069e74c5561f7b6b74b2af11c222e6"}]}'
runtime-class-conflict:
  options: []
  files:
    example.yaml: |
      apiVersion: node.k8s.io/v1
      kind: RuntimeClass
      metadata: {name: nvidia}
      handler: nvidia
      scheduling: {nodeSelector: {pool: gpu}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            runtimeClassName: nvidia
            nodeSelector: {pool: general}
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "runtime-class-conflict", "file": "example.yaml", "object": "Job research/train", "fingerprint": "b097faa8aeb946abf7e3662acd959c80"}]}'
runtime-class-not-found:
  options: []
  files:
    .kqlint.yaml: |
      complete: [RuntimeClass]
    example.yaml: |
      apiVersion: node.k8s.io/v1
      kind: RuntimeClass
      metadata: {name: nvidia}
      handler: nvidia
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            runtimeClassName: nvidia-gpu
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "runtime-class-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "65800ca17cd80d4cd7ac16765debad73"}]}'
scheduler-not-found:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        schedulerName: default
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "scheduler-not-found", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "39b4a6fa88a45ff59c418aa69ce9e89e"}]}'
scheduling-gated:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Pod
      metadata: {name: train, namespace: research}
      spec:
        schedulingGates: [{name: example.com/data-ready}]
        containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "scheduling-gated", "file": "example.yaml", "object": "Pod research/train", "fingerprint": "7432b364f133749a74497fd9e46fabda"}]}'
selector-mismatch:
  options: []
  files:
    example.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: serve, namespace: research}
      spec:
        selector: {matchLabels: {app: server}}
        template:
          metadata: {labels: {app: serve}}
          spec:
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "selector-mismatch", "file": "example.yaml", "object": "Deployment research/serve", "fingerprint": "7141e9e6cedd4ce74ad24e3b02fe9b50"}]}'
stranded-on-fallback-flavor:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
      - name: t4
        maxNodes: 8
        labels: {accelerator: t4}
        allocatable: {cpu: 8}
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: t4}
      spec:
        nodeLabels: {accelerator: t4}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 64}]}
          - {name: t4, resources: [{name: cpu, nominalQuota: 64}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 16}}
  baseline: '{"version": 1, "findings": [{"rule": "stranded-on-fallback-flavor", "file": "example.yaml", "object": "Job research/train", "fingerprint": "180b13146afa64c63a40fe84abb99d1d"}]}'
suspended-without-queue:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
      spec:
        suspend: true
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "suspended-without-queue", "file": "example.yaml", "object": "Job research/train", "fingerprint": "9b5d58b65529ffb60b7a036577393853"}]}'
too-few-devices:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: v1
      kind: Node
      metadata: {name: host-a}
      status:
        allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu}
      spec: {}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: {name: host-a}
      spec:
        driver: gpu.example.com
        nodeName: host-a
        pool: {name: host-a, generation: 1, resourceSliceCount: 1}
        devices:
        - {name: gpu-0, attributes: {model: {string: small}}}
        - {name: gpu-1, attributes: {model: {string: large}}}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: "trainer:1", resources: {claims: [{name: gpus}]}}
            resourceClaims:
            - {name: gpus, resourceClaimTemplateName: gpus}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: {name: gpus}
      spec:
        spec:
          devices:
            requests:
            - name: gpu
              exactly:
                deviceClassName: gpu
                count: 3
  baseline: '{"version": 1, "findings": [{"rule": "too-few-devices", "file": "example.yaml", "object": "ResourceClaimTemplate default/gpus", "fingerprint": "c8708db6e375e53138d7ebc03348ec1f"}]}'
too-few-nodes:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        parallelism: 3
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {nvidia.com/gpu: 3}}
  baseline: '{"version": 1, "findings": [{"rule": "too-few-nodes", "file": "example.yaml", "object": "Job research/train", "fingerprint": "4925261f9e883a4244c48a1280c3e2c0"}]}'
too-many-pod-sets:
  options: []
  files:
    example.yaml: |
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      metadata:
        name: sweep
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        replicatedJobs:
        - name: trial-1
          template: &trial {spec: {template: {spec: {containers: [{name: main, image: trainer:1}]}}}}
        - {name: trial-2, template: *trial}
        - {name: trial-3, template: *trial}
        - {name: trial-4, template: *trial}
        - {name: trial-5, template: *trial}
        - {name: trial-6, template: *trial}
        - {name: trial-7, template: *trial}
        - {name: trial-8, template: *trial}
        - {name: trial-9, template: *trial}
        - {name: trial-10, template: *trial}
        - {name: trial-11, template: *trial}
        - {name: trial-12, template: *trial}
        - {name: trial-13, template: *trial}
        - {name: trial-14, template: *trial}
        - {name: trial-15, template: *trial}
        - {name: trial-16, template: *trial}
        - {name: trial-17, template: *trial}
        - {name: trial-18, template: *trial}
        - {name: trial-19, template: *trial}
  baseline: '{"version": 1, "findings": [{"rule": "too-many-pod-sets", "file": "example.yaml", "object": "JobSet research/sweep", "fingerprint": "c71ef692ef8256fc276af802a561800f"}]}'
topology-does-not-fit:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 16}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100, example.com/rack: r1}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-2
        labels: {accelerator: a100, example.com/rack: r2}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        parallelism: 4
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 4}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-does-not-fit", "file": "example.yaml", "object": "Job research/train", "fingerprint": "e1b78a7fae46f62a005431157230c0e1"}]}'
topology-flavors-conflict:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: general}
      spec:
        nodeLabels: {kubernetes.io/os: linux}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - name: a100
            resources:
            - {name: cpu, nominalQuota: 8}
        - coveredResources: [memory]
          flavors:
          - name: general
            resources:
            - {name: memory, nominalQuota: 64Gi}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2, memory: 8Gi}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-flavors-conflict", "file": "example.yaml", "object": "Job research/train", "fingerprint": "e94a36803434bb340cb6e2d3ccba0608"}]}'
topology-has-no-nodes:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
  baseline: '{"version": 1, "findings": [{"rule": "topology-has-no-nodes", "file": "example.yaml", "object": "ResourceFlavor a100", "fingerprint": "8ad0f5aa6297b59a2ff85207619eb06b"}]}'
topology-level-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: rack}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-level-not-found", "file": "example.yaml", "object": "Job research/train", "fingerprint": "5d50ce045aaa0e309f5ad6306d95ba93"}]}'
topology-needs-requests:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
  baseline: '{"version": 1, "findings": [{"rule": "topology-needs-requests", "file": "example.yaml", "object": "Job research/train", "fingerprint": "057985dc7d3466bb367a60008efd88c1"}]}'
topology-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: rack
  baseline: '{"version": 1, "findings": [{"rule": "topology-not-found", "file": "example.yaml", "object": "ResourceFlavor a100", "fingerprint": "27f9ae4a6fb1218bca4e347214c8fb83"}]}'
topology-not-offered:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-not-offered", "file": "example.yaml", "object": "Job research/train", "fingerprint": "643279337f5ef095505596b4fcb474f2"}]}'
topology-overrules-selector:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100, example.com/rack: r1}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-2
        labels: {accelerator: a100, example.com/rack: r2}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          metadata:
            annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
          spec:
            restartPolicy: Never
            nodeSelector: {example.com/rack: r2}
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-overrules-selector", "file": "example.yaml", "object": "Job research/train", "fingerprint": "5b7b9cbe3358a34e31353ac755e46ddc"}]}'
topology-request-missing:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: general}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
        - coveredResources: [memory]
          flavors:
          - {name: general, resources: [{name: memory, nominalQuota: 64Gi}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 2}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-request-missing", "file": "example.yaml", "object": "Job research/train", "fingerprint": "3db893b26135e83543a7f0252e2fcc44"}]}'
topology-slices-uneven:
  options:
  - --closed-world
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Topology
      metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}]
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      spec:
        nodeLabels: {accelerator: a100}
        topologyName: racks
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: gpus, namespace: research}
      spec: {clusterQueue: shared}
      ---
      apiVersion: v1
      kind: Node
      metadata:
        name: node-1
        labels: {accelerator: a100, example.com/rack: r1}
      status:
        allocatable: {cpu: 8, pods: 110}
        conditions: [{type: Ready, status: "True"}]
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        parallelism: 5
        template:
          metadata:
            annotations:
              kueue.x-k8s.io/podset-slice-required-topology: example.com/rack
              kueue.x-k8s.io/podset-slice-size: "2"
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {requests: {cpu: 1}}
  baseline: '{"version": 1, "findings": [{"rule": "topology-slices-uneven", "file": "example.yaml", "object": "Job research/train", "fingerprint": "66f0b1d0495cba68bc8243db58b981c9"}]}'
topology-spread-unmet:
  options: []
  files:
    .kqlint.yaml: |
      nodePools:
      - name: a100
        maxNodes: 2
        labels: {accelerator: a100}
        allocatable: {cpu: 32, nvidia.com/gpu: 4}
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        parallelism: 4
        template:
          metadata:
            labels: {app: train}
          spec:
            restartPolicy: Never
            topologySpreadConstraints:
            - topologyKey: kubernetes.io/hostname
              maxSkew: 1
              minDomains: 3
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: train}}
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "topology-spread-unmet", "file": "example.yaml", "object": "Job research/train", "fingerprint": "349eed40d813218b5fd44d01ee00a04e"}]}'
training-runtime-not-found:
  options: []
  files:
    example.yaml: |
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: ClusterTrainingRuntime
      metadata: {name: torch-distributed}
      spec:
        template:
          spec:
            replicatedJobs:
            - name: node
              template: {spec: {template: {spec: {containers: [{name: node, image: trainer:1}]}}}}
      ---
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      metadata:
        name: train
        namespace: research
        labels: {kueue.x-k8s.io/queue-name: gpus}
      spec:
        runtimeRef: {name: torch-distributd}
  baseline: '{"version": 1, "findings": [{"rule": "training-runtime-not-found", "file": "example.yaml", "object": "TrainJob research/train", "fingerprint": "0c65da0c8fcb085f20c8d3ab8b369f6b"}]}'
unknown-field:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        paralellism: 4
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer:1}]
  baseline: '{"version": 1, "findings": [{"rule": "unknown-field", "file": "example.yaml", "object": "Job research/train", "fingerprint": "7c5f7c3f8f1d7cf6db129c15f2e19346"}]}'
unreadable-file:
  options: []
  files:
    example.yaml: "apiVersion: v1\0\nkind: Namespace\nmetadata:\n  name: research\n"
  baseline: '{"version": 1, "findings": [{"rule": "unreadable-file", "file": "example.yaml", "object": null, "fingerprint": "426b319e6d298095b6462b5d778a6d17"}]}'
unused-ignore:
  options: []
  files:
    example.yaml: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: research
        labels: {team: vision}  # kqlint: ignore[duplicate-key] generated
  baseline: '{"version": 1, "findings": [{"rule": "unused-ignore", "file": "example.yaml", "object": null, "fingerprint": "72a0d7b928f9a2ef8d4ef1641d1e084c"}]}'
volume-not-declared:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            volumes: [{name: scratch, emptyDir: {}}]
            containers:
            - name: main
              image: trainer:1
              volumeMounts: [{name: tmp, mountPath: /scratch}]
  baseline: '{"version": 1, "findings": [{"rule": "volume-not-declared", "file": "example.yaml", "object": "Job research/train", "fingerprint": "49f10dae9ba64c8066b38f81c3956579"}]}'
worker-cluster-unusable:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata: {name: a100}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: shared}
      spec:
        namespaceSelector: {}
        admissionChecksStrategy:
          admissionChecks:
          - name: dispatch
        resourceGroups:
        - coveredResources: [cpu]
          flavors:
          - {name: a100, resources: [{name: cpu, nominalQuota: 8}]}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: AdmissionCheck
      metadata: {name: dispatch}
      spec:
        controllerName: kueue.x-k8s.io/multikueue
        parameters: {apiGroup: kueue.x-k8s.io, kind: MultiKueueConfig, name: workers}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: MultiKueueCluster
      metadata: {name: europe}
      spec:
        clusterSource: {kubeConfig: {locationType: Secret, location: europe}}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: MultiKueueConfig
      metadata: {name: workers}
      spec:
        clusters: [europa]
  baseline: '{"version": 1, "findings": [{"rule": "worker-cluster-unusable", "file": "example.yaml", "object": "MultiKueueConfig workers", "fingerprint": "b336d8ba011d28c5d9363660fb8f06b9"}]}'
workload-inactive:
  options: []
  files:
    example.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {name: reserved, namespace: research}
      spec:
        queueName: gpus
        active: false
        podSets:
        - template: {spec: {containers: [{name: main, image: trainer:1}]}}
  baseline: '{"version": 1, "findings": [{"rule": "workload-inactive", "file": "example.yaml", "object": "Workload research/reserved", "fingerprint": "20df3c165a866c8407edf743601c5ef2"}]}'
wrong-memory-unit:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              resources: {limits: {memory: 512m}}
  baseline: '{"version": 1, "findings": [{"rule": "wrong-memory-unit", "file": "example.yaml", "object": "Job research/train", "fingerprint": "7de6a2655640416f1d7353c41bd98b90"}]}'
wrong-type:
  options: []
  files:
    example.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, namespace: research}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              env: [{name: EPOCHS, value: 8}]
  baseline: '{"version": 1, "findings": [{"rule": "wrong-type", "file": "example.yaml", "object": "Job research/train", "fingerprint": "b80b85be3de29636f79a9e374937cee5"}]}'
chart-whose-values-ask-too-much:
  options: []
  files:
    chart/Chart.yaml: |
      # A chart makes the queues from its values and has a job with an optional queue; a plain job uses the chart's queue.
      apiVersion: v2
      name: team-batch
      version: 1.3.0
    chart/templates/_helpers.tpl: |
      {{- define "team-batch.pool" -}}
      {{ .Release.Name }}-pool
      {{- end }}
    chart/templates/queues.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata:
        name: {{ .Values.flavor }}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata:
        name: {{ include "team-batch.pool" . }}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu, memory, nvidia.com/gpu]
          flavors:
          - name: {{ .Values.flavor }}
            resources:
            - name: cpu
              nominalQuota: 64
            - name: memory
              nominalQuota: 256Gi
            - name: nvidia.com/gpu
              nominalQuota: {{ .Values.gpus }}
      {{- range .Values.queues }}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata:
        name: {{ .name }}
        namespace: {{ .namespace }}
      spec:
        clusterQueue: {{ include "team-batch.pool" $ }}
      {{- end }}
    chart/templates/smoke-test.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: {{ .Release.Name }}-smoke-test
        namespace: vision
        {{- if .Values.smokeTest.queue }}
        labels:
          kueue.x-k8s.io/queue-name: {{ .Values.smokeTest.queue | quote }}
        {{- end }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: {{ .Values.smokeTest.image }}
              resources:
                {{- toYaml .Values.smokeTest.resources | nindent 10 }}
    chart/values.yaml: |
      flavor: ampere
      gpus: 8
      queues:
      - {name: training, namespace: vision}
      smokeTest:
        queue: training
        image: registry.example/smoke:2
        resources:
          limits: {nvidia.com/gpu: 99}
    jobs/train.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: vision
        labels:
          kueue.x-k8s.io/queue-name: training
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/trainer:1.4
              resources:
                requests:
                  cpu: 2
                  memory: 8Gi
                limits:
                  nvidia.com/gpu: 4
  baseline: '{"version": 1, "findings": [{"rule": "quota-exceeded", "file": "chart/templates/smoke-test.yaml", "object": "Job vision/${release}-smoke-test", "fingerprint": "b94c00a96b5d155dbf7383c4d91caa15"}]}'
chart-with-faults-in-templates-and-values:
  options: []
  files:
    chart/Chart.yaml: |
      # A chart makes the queues from its values and has a job with an optional queue; a plain job uses the chart's queue.
      apiVersion: v2
      name: team-batch
      version: 1.3.0
    chart/templates/_helpers.tpl: |
      {{- define "team-batch.pool" -}}
      {{ .Release.Name }}-pool
      {{- end }}
    chart/templates/queues.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata:
        name: {{ .Values.flavor }}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata:
        name: {{ include "team-batch.pool" . }}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu, memory, nvidia.com/gpu]
          flavors:
          - name: {{ .Values.flavor }}
            resources:
            - name: cpu
              nominalQuota: 64
            - name: memory
              nominalQuota: 256Gi
            - name: nvidia.com/gpu
              nominalQuota: {{ .Values.gpus }}
      {{- range .Values.queues }}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata:
        name: {{ .name }}
        namespace: {{ .namespace }}
      spec:
        clusterQueue: {{ include "team-batch.pool" $ }}
      {{- end }}
    chart/templates/smoke-test.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: {{ .Release.Name }}-smoke-test
        {{- if .Values.smokeTest.queue }}
        labels:
          kueue.x-k8s.io/queue-name: {{ .Values.smokeTest.queue | quote }}
        {{- end }}
      spec:
        template:
          spec:
            restartPolicy: Never
            nodeSelecter: {a: b}
            containers:
            - name: main
              image: {{ .Values.smokeTest.image }}
              resources:
                {{- toYaml .Values.smokeTest.resources | nindent 10 }}
    chart/values.yaml: |
      flavor: Ampere_A100
      gpus: lots
      queues:
      - {name: training, namespace: vision}
      smokeTest:
        queue: null
        image: registry.example/smoke:2
        resources:
          limits: {nvidia.com/gpu: 1}
    jobs/train.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: vision
        labels:
          kueue.x-k8s.io/queue-name: training
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/trainer:1.4
              resources:
                requests:
                  cpu: 2
                  memory: 8Gi
                limits:
                  nvidia.com/gpu: 4
  baseline: '{"version": 1, "findings": [{"rule": "invalid-name", "file": "chart/templates/queues.yaml", "object": "ClusterQueue ${release}-pool", "fingerprint": "06e464e8998f17d9004cb98276c8acc6"}, {"rule": "invalid-name", "file": "chart/templates/queues.yaml", "object": "ResourceFlavor Ampere_A100", "fingerprint": "bf8326fb7f46023c63d518224fb64752"}, {"rule": "invalid-quantity", "file": "chart/templates/queues.yaml", "object": "ClusterQueue ${release}-pool", "fingerprint": "d03eebe3678038cbc1c344097b550bdd"}, {"rule": "unknown-field", "file": "chart/templates/smoke-test.yaml", "object": "Job ${release}-smoke-test", "fingerprint": "6f18968e29026ab090055b40efcd30c5"}]}'
chart-with-a-values-file-in-the-config:
  options: []
  files:
    chart/Chart.yaml: |
      # A chart makes the queues from its values and has a job with an optional queue; a plain job uses the chart's queue.
      apiVersion: v2
      name: team-batch
      version: 1.3.0
    chart/templates/_helpers.tpl: |
      {{- define "team-batch.pool" -}}
      {{ .Release.Name }}-pool
      {{- end }}
    chart/templates/queues.yaml: |
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ResourceFlavor
      metadata:
        name: {{ .Values.flavor }}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata:
        name: {{ include "team-batch.pool" . }}
      spec:
        namespaceSelector: {}
        resourceGroups:
        - coveredResources: [cpu, memory, nvidia.com/gpu]
          flavors:
          - name: {{ .Values.flavor }}
            resources:
            - name: cpu
              nominalQuota: 64
            - name: memory
              nominalQuota: 256Gi
            - name: nvidia.com/gpu
              nominalQuota: {{ .Values.gpus }}
      {{- range .Values.queues }}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata:
        name: {{ .name }}
        namespace: {{ .namespace }}
      spec:
        clusterQueue: {{ include "team-batch.pool" $ }}
      {{- end }}
    chart/templates/smoke-test.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: {{ .Release.Name }}-smoke-test
        {{- if .Values.smokeTest.queue }}
        labels:
          kueue.x-k8s.io/queue-name: {{ .Values.smokeTest.queue | quote }}
        {{- end }}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: {{ .Values.smokeTest.image }}
              resources:
                {{- toYaml .Values.smokeTest.resources | nindent 10 }}
    chart/values.yaml: |
      flavor: ampere
      gpus: 8
      queues:
      - {name: training, namespace: vision}
      smokeTest:
        queue: null
        image: registry.example/smoke:2
        resources:
          limits: {nvidia.com/gpu: 1}
    jobs/train.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: vision
        labels:
          kueue.x-k8s.io/queue-name: training
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/trainer:1.4
              resources:
                requests:
                  cpu: 2
                  memory: 8Gi
                limits:
                  nvidia.com/gpu: 4
    chart/values-prod.yaml: |
      gpus: 2
      smokeTest:
        resources:
          limits: {nvidia.com/gpu: 0.5}
    .kqlint.yaml: |
      helm: {chart: [values-prod.yaml]}
  baseline: '{"version": 1, "findings": [{"rule": "gpu-fraction", "file": "chart/templates/smoke-test.yaml", "object": "Job ${release}-smoke-test", "fingerprint": "d73de36086ad76a8701cd8007d292270"}, {"rule": "quota-exceeded", "file": "jobs/train.yaml", "object": "Job vision/train", "fingerprint": "c42615959ca2ca33115526ec3cd567e7"}]}'
ready-policies:
  options: []
  files:
    jobs/train.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train
        namespace: vision
        labels:
          kueue.x-k8s.io/queue-name: training
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example/trainer:latest
              resources:
                requests:
                  cpu: 2
                  memory: 8Gi
                limits:
                  nvidia.com/gpu: 4
    .kqlint.yaml: |
      policies: [pinned-images, deadline-required, cleanup-required]
  baseline: '{"version": 1, "findings": [{"rule": "local-policy-failed", "file": "jobs/train.yaml", "object": "Job vision/train", "fingerprint": "2a16a8914254f45fd74441e420e1a584"}, {"rule": "local-policy-failed", "file": "jobs/train.yaml", "object": "Job vision/train", "fingerprint": "66a4f4524050aff19c8fd206ff7afa71"}, {"rule": "local-policy-failed", "file": "jobs/train.yaml", "object": "Job vision/train", "fingerprint": "bc58833011b3454b1609a8b7057ba7d3"}]}'
