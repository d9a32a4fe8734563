"""The names of the labels that several layers read."""

QUEUE_NAME = "kueue.x-k8s.io/queue-name"
POD_GROUP_NAME = "kueue.x-k8s.io/pod-group-name"
NAMESPACE_NAME = "kubernetes.io/metadata.name"
HOSTNAME = "kubernetes.io/hostname"
POD_SECURITY = "pod-security.kubernetes.io/"
JOB_INDEX = "batch.kubernetes.io/job-completion-index"
COSCHEDULING_GROUP = "scheduling.x-k8s.io/pod-group"
KAI_QUEUE_NAME = "kai.scheduler/queue"
VOLCANO_GROUPS = ("scheduling.k8s.io/group-name", "scheduling.volcano.sh/group-name")
VOLCANO_QUEUE_NAME = "scheduling.volcano.sh/queue-name"
