"""What the sources get wrong or leave out."""

from tools.schemas.store import Schema

# OpenAPI calls these required, but the server does without them. Each has what the server then holds, if anything.
NOT_REQUIRED: dict[str, object] = {
    "Counter.value": "0",
    "CustomResourceConversion.strategy": "None",
    "CustomResourceDefinitionVersion.served": False,
    "CustomResourceDefinitionVersion.storage": False,
    "DeviceCapacity.value": "0",
    "DeviceClass.spec": {},
    "HTTPHeader.value": "",
    "ISCSIVolumeSource.lun": 0,
    "LimitRangeSpec.limits": [],
    "PodFailurePolicy.rules": [],
    "PodFailurePolicyOnPodConditionsPattern.status": "True",
    "PodFailurePolicyRule.onPodConditions": None,
    "PreferredSchedulingTerm.preference": {},
    "PriorityClass.value": 0,
    "ResourceClaim.spec": {},
    "ResourceClaimTemplate.spec": {},
    "ResourceClaimTemplateSpec.spec": {},
    "ResourcePool.generation": 0,
    "SleepAction.seconds": 0,
    "StatefulSetSpec.serviceName": None,
    "Sysctl.value": "",
}


def _closed(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "additionalProperties": False}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


_STRING, _BOOLEAN = {"type": "string"}, {"type": "boolean"}
_INT64 = {"type": "integer", "format": "int64"}
_DURATION = {"type": "string", "format": "duration"}

# Go's own types, and those that Kueue's Configuration takes from other modules.
GO_TYPES: dict[str, Schema] = {
    "string": _STRING,
    "bool": _BOOLEAN,
    "int": _INT64,
    "int32": {"type": "integer", "format": "int32"},
    "float32": {"type": "number"},
    "float64": {"type": "number"},
    "time.Duration": _INT64,
    "metav1.Duration": _DURATION,
    "metav1.TypeMeta": _closed(apiVersion=_STRING, kind=_STRING),
    "metav1.LabelSelector": _closed(
        matchLabels={"type": "object", "additionalProperties": _STRING},
        matchExpressions=_list(_closed(key=_STRING, operator=_STRING, values=_list(_STRING))),
    ),
    "corev1.ResourceName": _STRING,
    "corev1.ResourceList": {
        "type": "object",
        "additionalProperties": {"type": ["number", "string"], "format": "quantity"},
    },
    "resourcev1.QualifiedName": _STRING,
    "resourcev1.DeviceSelector": _closed(cel=_closed(expression=_STRING)),
    "configv1alpha1.LeaderElectionConfiguration": _closed(
        leaderElect=_BOOLEAN,
        **dict.fromkeys(("leaseDuration", "renewDeadline", "retryPeriod"), _DURATION),
        **dict.fromkeys(("resourceLock", "resourceName", "resourceNamespace"), _STRING),
    ),
    "clientcmdapi.ExecConfig": _closed(
        args=_list(_STRING),
        env=_list(_closed(name=_STRING, value=_STRING)),
        provideClusterInfo=_BOOLEAN,
        **dict.fromkeys(("command", "apiVersion", "installHint", "interactiveMode"), _STRING),
    ),
}

_KUEUE = "kueue.x-k8s.io"
_FIRST_KINDS = "ClusterQueue ResourceFlavor Workload"
_CHECK_KINDS = "AdmissionCheck ProvisioningRequestConfig WorkloadPriorityClass"
_MULTI_KINDS = "MultiKueueCluster MultiKueueConfig"
# The change that stops serving v1beta1 is merged for 0.20.
_V1BETA1 = {"deprecated": "0.15", "removed": "0.20"}

# Kueue's history, from the CRDs of each release, and the built-in kinds that `k8s.io/api` does not record.
LIFETIMES: tuple[tuple[str, str, dict[str, str]], ...] = (
    (f"{_KUEUE}/v1alpha1", f"{_FIRST_KINDS} Queue", {"removed": "0.2"}),
    (f"{_KUEUE}/v1alpha1", _MULTI_KINDS, {"since": "0.6", "removed": "0.9"}),
    (f"{_KUEUE}/v1alpha1", "Cohort", {"since": "0.9", "removed": "0.13"}),
    (f"{_KUEUE}/v1alpha1", "Topology", {"since": "0.9", "removed": "0.14"}),
    (f"{_KUEUE}/v1alpha2", f"{_FIRST_KINDS} LocalQueue", {"since": "0.2", "removed": "0.3"}),
    (f"{_KUEUE}/v1beta1", f"{_FIRST_KINDS} LocalQueue", {"since": "0.3"} | _V1BETA1),
    (f"{_KUEUE}/v1beta1", _CHECK_KINDS, {"since": "0.5"} | _V1BETA1),
    (f"{_KUEUE}/v1beta1", _MULTI_KINDS, {"since": "0.9"} | _V1BETA1),
    (f"{_KUEUE}/v1beta1", "Cohort", {"since": "0.13"} | _V1BETA1),
    (f"{_KUEUE}/v1beta1", "Topology", {"since": "0.14"} | _V1BETA1),
    (
        f"{_KUEUE}/v1beta2",
        f"{_FIRST_KINDS} {_CHECK_KINDS} {_MULTI_KINDS} Cohort LocalQueue Topology",
        {"since": "0.15"},
    ),
    (f"config.{_KUEUE}/v1beta1", "Configuration", {"since": "0.3", "deprecated": "0.15"}),
    (f"config.{_KUEUE}/v1beta2", "Configuration", {"since": "0.15"}),
    ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", {"removed": "1.22"}),
    ("apiregistration.k8s.io/v1beta1", "APIService", {"removed": "1.22"}),
    ("batch/v2alpha1", "CronJob", {"removed": "1.21"}),
    ("extensions/v1beta1", "PodSecurityPolicy", {"removed": "1.16"}),
    ("policy/v1beta1", "PodSecurityPolicy", {"removed": "1.25"}),
    ("autoscaling/v2beta1", "HorizontalPodAutoscaler", {"removed": "1.25"}),
    ("autoscaling/v2beta2", "HorizontalPodAutoscaler", {"deprecated": "1.23", "removed": "1.26"}),
    ("v1", "Endpoints", {"deprecated": "1.33"}),
)
