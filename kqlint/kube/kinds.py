"""The kinds that the gates read, keyed by API group and kind.

Each has one name, its "known kind". That is the kind itself or, where two groups have a kind of that name, the
form that kubectl takes: `Job` is Kubernetes' own, and `Job.batch.volcano.sh` is Volcano's.
"""

KUEUE_GROUP = "kueue.x-k8s.io"

# Nodes that exist or can be added, from the config's `nodePools` or a snapshot. No cluster has this kind.
NODE_GROUP = "NodeGroup"
# What Terraform and eksctl files declare. No cluster has these kinds either, and they get no verdict.
DECLARED_POOL = "DeclaredPool"
DECLARED_CLUSTER = "DeclaredCluster"
DECLARED_KINDS = frozenset({DECLARED_POOL, DECLARED_CLUSTER})

VOLCANO_JOB = "Job.batch.volcano.sh"
VOLCANO_QUEUE = "Queue.scheduling.volcano.sh"
VOLCANO_POD_GROUP = "PodGroup.scheduling.volcano.sh"
KAI_QUEUE = "Queue.scheduling.run.ai"
COSCHEDULING_POD_GROUP = "PodGroup.scheduling.x-k8s.io"
SCHEDULER_QUEUE_KINDS = (VOLCANO_QUEUE, KAI_QUEUE)

_WORKLOADS = {
    "": "Pod",
    "apps": "DaemonSet Deployment ReplicaSet StatefulSet",
    "batch": "CronJob Job",
    "batch.volcano.sh": VOLCANO_JOB,
    "jobset.x-k8s.io": "JobSet",
    "kubeflow.org": "JAXJob MPIJob PaddleJob PyTorchJob TFJob XGBoostJob",
    KUEUE_GROUP: "Workload",
    "leaderworkerset.x-k8s.io": "LeaderWorkerSet",
    "ray.io": "RayCluster RayJob RayService",
    "sparkoperator.k8s.io": "SparkApplication",
    "trainer.kubeflow.org": "TrainJob",
    "workload.codeflare.dev": "AppWrapper",
}
_NAMESPACED = {
    "": "ConfigMap LimitRange PersistentVolumeClaim ResourceQuota Secret ServiceAccount",
    KUEUE_GROUP: "LocalQueue",
    "kyverno.io": "Policy.kyverno.io",
    "policies.kyverno.io": "NamespacedMutatingPolicy NamespacedValidatingPolicy",
    "resource.k8s.io": "ResourceClaim ResourceClaimTemplate",
    "scheduling.volcano.sh": VOLCANO_POD_GROUP,
    "scheduling.x-k8s.io": COSCHEDULING_POD_GROUP,
    "serving.kserve.io": "ServingRuntime",
    "trainer.kubeflow.org": "TrainingRuntime",
}
# A PolicyException has a namespace, and holds for objects in any other, so it is looked up as these are.
_CLUSTER_SCOPED = {
    "": "Namespace Node",
    "admissionregistration.k8s.io": "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding "
    "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "cloud.google.com": "ComputeClass",
    "config.kueue.x-k8s.io": "Configuration",
    "karpenter.k8s.aws": "EC2NodeClass",
    "karpenter.sh": "NodePool",
    "kqlint": f"{NODE_GROUP} {DECLARED_POOL} {DECLARED_CLUSTER}",
    "kubescheduler.config.k8s.io": "KubeSchedulerConfiguration",
    KUEUE_GROUP: "AdmissionCheck ClusterQueue Cohort MultiKueueCluster MultiKueueConfig ProvisioningRequestConfig "
    "ResourceFlavor Topology WorkloadPriorityClass",
    "kyverno.io": "ClusterPolicy.kyverno.io PolicyException.kyverno.io",
    "policies.kyverno.io": "MutatingPolicy PolicyException.policies.kyverno.io ValidatingPolicy",
    "mutations.gatekeeper.sh": "Assign AssignImage AssignMetadata ModifySet",
    "node.k8s.io": "RuntimeClass",
    "resource.k8s.io": "DeviceClass DeviceTaintRule ResourceSlice",
    "scheduling.k8s.io": "PriorityClass",
    "scheduling.run.ai": KAI_QUEUE,
    "scheduling.volcano.sh": VOLCANO_QUEUE,
    "serving.kserve.io": "ClusterServingRuntime",
    "trainer.kubeflow.org": "ClusterTrainingRuntime",
}


def _groups(table: dict[str, str]) -> dict[str, str]:
    return {kind: group for group, kinds in table.items() for kind in kinds.split()}


GROUP_OF = _groups(_WORKLOADS) | _groups(_NAMESPACED) | _groups(_CLUSTER_SCOPED)
WORKLOAD_KINDS = frozenset(_groups(_WORKLOADS))
CLUSTER_SCOPED_KINDS = frozenset(_groups(_CLUSTER_SCOPED))
NAMESPACED_KINDS = frozenset(GROUP_OF) - CLUSTER_SCOPED_KINDS
LOOKED_UP_KINDS = frozenset(GROUP_OF) - WORKLOAD_KINDS

_KNOWN_KINDS = {(group, name.partition(".")[0]): name for name, group in GROUP_OF.items()}


def known_kind(group: str, kind: str) -> str:
    """The name that the tables above have for it, or "" if the gates do not read it."""
    return _KNOWN_KINDS.get((group, kind), "")


def written_kind(known: str) -> str:
    """The `kind` that a manifest of this known kind has."""
    return known.partition(".")[0]


def known_kinds_named(kind: str) -> set[str]:
    """The known kinds that a manifest with this `kind` may be, in any group."""
    return {name for (_, written), name in _KNOWN_KINDS.items() if written == kind}
