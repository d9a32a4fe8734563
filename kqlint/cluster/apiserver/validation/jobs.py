"""A Job: its defaults, its counts, and the names and labels that it gives to its pods."""

from kqlint.cluster.apiserver.validation.checks import NOT_NEGATIVE, Check, even_if_empty, one_of, shape, spelled
from kqlint.cluster.apiserver.validation.job_policies import check_failure_policy, check_success_policy
from kqlint.cluster.apiserver.validation.templates import check_pod_template, check_selects_own_pods, unmet_by
from kqlint.kube.names import LONGEST_LABEL, controller_name_fault, dns_subdomain_fault
from kqlint.kube.pod import Pod
from kqlint.kube.selectors import may_equal
from kqlint.text.values import Fields, KeyPath, dig

NAME_LABELS = ("batch.kubernetes.io/job-name", "job-name")
UID_LABELS = ("batch.kubernetes.io/controller-uid", "controller-uid")

_MOST_INDEXES = 100_000
_MOST_INDEXES_OF_HUGE_JOB = 10_000
_RANDOM_SUFFIX = "xxxxx"


def with_job_defaults(job: Fields) -> Fields:
    """A copy with the defaults that the later gates read: its counts, and the template's labels if it has none."""
    spec, metadata = job.get("spec", {}), job.get("metadata", {})
    if "parallelism" not in spec:
        spec = spec | {"completions": spec.get("completions", 1), "parallelism": 1}
    template_labels = dig(spec, "template", "metadata", "labels")
    if template_labels and not metadata.get("labels"):
        metadata = metadata | {"labels": dict(template_labels)}
    return job | {"spec": spec, "metadata": metadata}


def check_job(check: Check) -> None:
    spec = check.spec
    JOB_SPEC(spec, ("spec",), check)
    field = "name" if check.metadata.get("name") else "generateName"
    name = check.metadata.get(field, "")
    if field == "generateName" and type(name) is str:
        name = name[: LONGEST_LABEL - len(_RANDOM_SUFFIX)] + _RANDOM_SUFFIX
    if spec.get("manualSelector"):
        _check_manual_selector(spec, check)
    else:
        _check_generated_labels(spec, name, check)
    if type(name) is str and not dns_subdomain_fault(name):
        _check_name(spec, name, ("metadata", field), check)


def _check_name(spec: Fields, name: str, path: KeyPath, check: Check) -> None:
    if spec.get("completionMode") == "Indexed" and spec.get("completions", 0) > 0:
        suffix = f"-{spec['completions'] - 1}"
        if "." in name:
            why = "an Indexed Job's name becomes the host name of its pods, so it cannot have a '.'"
            check.refuse("invalid-name", path, why, "replace the dots with '-'")
        elif len(name + suffix) > LONGEST_LABEL:
            why = f"its last pod's host name, with {suffix} added, has {len(name + suffix)} characters"
            check.refuse("invalid-name", path, why, f"shorten the name to {LONGEST_LABEL - len(suffix)} characters")
    elif len(name) > LONGEST_LABEL and not spec.get("manualSelector"):
        why = f"its name has {len(name)} characters, and must fit in a label of its pods"
        check.refuse("invalid-name", path, why, f"shorten the name to {LONGEST_LABEL} characters")


def _check_manual_selector(spec: Fields, check: Check) -> None:
    if "selector" in spec:
        check_selects_own_pods(spec, ("spec",), dig(spec, "template", "metadata", "labels") or {}, check)
    else:
        check.require(("spec", "selector"), "manualSelector")


def _check_generated_labels(spec: Fields, name: str, check: Check) -> None:
    """The server labels the pods with the Job's name and uid. A Job that was read back has its own already."""
    labels = dig(spec, "template", "metadata", "labels")
    if not labels and "selector" not in spec:
        return
    uid: str = check.metadata.get("uid", "new")
    generated = dict.fromkeys(NAME_LABELS, name) | dict.fromkeys(UID_LABELS, uid)
    stale = [key for key, value in (labels or {}).items() if key in generated and not may_equal(value, generated[key])]
    if stale:
        why = f"the API server sets label {stale[0]} itself, and the pod template has another value for it"
        help = "remove the job-name and controller-uid labels, and any selector, that came with a copied Job"
        check.refuse("generated-job-label", ("spec", "template", "metadata", "labels", stale[0]), why, help)
    elif unmet := unmet_by(spec.get("selector") or {}, generated):
        why = f"the API server makes a Job's selector itself, and this one asks for {unmet[1]}"
        help = "remove the selector"
        check.refuse("generated-job-label", ("spec", "selector"), why, help, check.at("spec", "manualSelector"))


def _check_template(spec: Fields, path: KeyPath, check: Check) -> None:
    if "template" not in spec:
        check.require((*path, "template"))
        return
    pod = Pod.of(check.at(*path, "template"))
    check_pod_template(pod, check)
    policy, policy_path = pod.spec.get("restartPolicy"), (*path, "template", "spec", "restartPolicy")
    if not policy or policy == "Always":
        why = f"its pods have restartPolicy Always{'' if policy else ' (the default)'}, so they would never finish"
        check.refuse("invalid-restart-policy", policy_path, why, "set the pod's restartPolicy to Never or OnFailure")
    elif policy == "OnFailure" and "podFailurePolicy" in spec:
        why = "a podFailurePolicy needs restartPolicy Never, and its pods have OnFailure"
        check.refuse("invalid-restart-policy", policy_path, why, "set restartPolicy to Never")


def _check_mode(spec: Fields, path: KeyPath, check: Check) -> None:
    mode = spec.get("completionMode", "NonIndexed")
    if mode == "Indexed":
        _check_indexed(spec, path, check)
    elif mode == "NonIndexed":
        for field in ("backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"):
            if field in spec:
                check.forbid((*path, field), "unless completionMode is Indexed", check.at(*path, "completionMode"))


def _check_indexed(spec: Fields, path: KeyPath, check: Check) -> None:
    completions = spec.get("completions")
    if completions is None:
        check.require((*path, "completions"), "an Indexed Job")
        return
    if "maxFailedIndexes" in spec and "backoffLimitPerIndex" not in spec:
        check.require((*path, "backoffLimitPerIndex"), "maxFailedIndexes")
    huge = completions > _MOST_INDEXES and "backoffLimitPerIndex" in spec
    if huge and "maxFailedIndexes" not in spec:
        check.require((*path, "maxFailedIndexes"), f"backoffLimitPerIndex with over {_MOST_INDEXES} completions")
    most = _MOST_INDEXES_OF_HUGE_JOB if huge else _MOST_INDEXES
    for field, bound in (("parallelism", most), ("maxFailedIndexes", min(most, max(completions, 0)))):
        if spec.get(field, 0) > bound:
            fault = f"is above {bound}, the most for this Indexed Job"
            check.invalid((*path, field), spec[field], fault, f"lower it to {bound}", check.at(*path, "completions"))
    if "successPolicy" in spec:
        check_success_policy(spec, path, check)


def _check_policies(spec: Fields, path: KeyPath, check: Check) -> None:
    if "podFailurePolicy" in spec:
        check_failure_policy(spec, path, check)
        if spec.get("podReplacementPolicy") == "TerminatingOrFailed":
            check.forbid((*path, "podReplacementPolicy"), "to TerminatingOrFailed together with a podFailurePolicy")


JOB_SPEC = shape(
    _check_template,
    _check_mode,
    _check_policies,
    parallelism=NOT_NEGATIVE,
    completions=NOT_NEGATIVE,
    activeDeadlineSeconds=NOT_NEGATIVE,
    backoffLimit=NOT_NEGATIVE,
    backoffLimitPerIndex=NOT_NEGATIVE,
    maxFailedIndexes=NOT_NEGATIVE,
    ttlSecondsAfterFinished=NOT_NEGATIVE,
    completionMode=even_if_empty(one_of("NonIndexed Indexed")),
    podReplacementPolicy=even_if_empty(one_of("Failed TerminatingOrFailed")),
    managedBy=even_if_empty(spelled(controller_name_fault, "write a name such as kueue.x-k8s.io/multikueue")),
)
