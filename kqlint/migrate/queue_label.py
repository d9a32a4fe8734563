"""The queue-name annotation, which Kueue has not read since 0.15, becomes the label."""

from kqlint.kube.kinds import GROUP_OF, WORKLOAD_KINDS
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.names import label_value_fault
from kqlint.kube.served import group_of, is_builtin
from kqlint.migrate.plan import ObjectPlan
from kqlint.text.values import KeyPath, dig

_TEMPLATES: dict[str, KeyPath] = {
    "CronJob": ("spec", "jobTemplate"),
    "Deployment": ("spec", "template"),
    "StatefulSet": ("spec", "template"),
}


def convert_queue_annotation(plan: ObjectPlan, kind: str) -> None:
    """Only where Kueue used to read it: on a job of any kind, and on the template of what makes jobs or pods."""
    is_known = kind in GROUP_OF or is_builtin(group_of(plan.data["apiVersion"]))
    if kind == "Workload" or (is_known and kind not in WORKLOAD_KINDS):
        return
    tops = [] if kind == "CronJob" else [()]
    for top in (*tops, *([_TEMPLATES[kind]] if kind in _TEMPLATES else [])):
        if dig(plan.data, *top, "metadata", "annotations", QUEUE_NAME):
            _to_label(plan, top, kind)


def _to_label(plan: ObjectPlan, top: KeyPath, kind: str) -> None:
    metadata = (*top, "metadata")
    annotations, labels = (*metadata, "annotations"), (*metadata, "labels")
    annotation = (*annotations, QUEUE_NAME)
    queue, label = plan.get(*annotation), plan.get(*labels, QUEUE_NAME)
    if label:
        plan.require_fixed(*labels)
        why = "the label says the same" if label == queue else f"the label, which names {label}, overruled it"
        plan.drop(annotation, why)
        if not plan.get(*annotations):
            plan.drop(annotations)
        return
    if fault := label_value_fault(queue) if isinstance(queue, str) else "is not a string":
        raise plan.refusal(annotation, f"its queue name cannot be a label: it {fault}", "label it with a valid name")
    if kind in ("Job", "CronJob") and not plan.get(*labels):
        _require_nothing_inherited(plan, top, queue)
    if len(plan.fields(*annotations)) == 1 and "labels" not in plan.fields(*metadata):
        plan.rename(annotations, "labels")
    else:
        plan.move(annotation, (*labels, QUEUE_NAME))


def _require_nothing_inherited(plan: ObjectPlan, top: KeyPath, queue: str) -> None:
    """A Job with no labels takes those of its pod template, and would stop doing so."""
    path = (*top, "spec", "template", "metadata", "labels")
    labels = dig(plan.data, *path)
    for key, value in labels.items() if isinstance(labels, dict) else ():
        if key.startswith("kueue.x-k8s.io/") and (key, value) != (QUEUE_NAME, queue):
            message = f"it takes the label {key} from its pod template only while it has no labels of its own"
            raise plan.refusal(
                (*path, key), message, "put that label and the queue's on the Job, and delete the annotation"
            )
