"""What Kueue's mutating webhooks do to a new job or pod: give it a queue, and suspend or gate it."""

from typing import NamedTuple

from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import View
from kqlint.kube.labels import NAMESPACE_NAME, QUEUE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap
from kqlint.kube.selectors import selects
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs.job import Job
from kqlint.text.values import Placeholder

DEFAULT_QUEUE = "default"
ANNOTATION_DROPPED_IN = changes.QUEUE_ANNOTATION_DROPPED.since.removesuffix(".0")
_ALWAYS_SKIP_SYSTEM_NAMESPACES = ("pod", "deployment", "statefulset")


class NamespaceScope(NamedTuple):
    """How Kueue treats one namespace.

    It is `hooked` if Kueue's webhooks are called there, which is everywhere but in the system namespaces. It is
    `watched` if managedJobsNamespaceSelector matches it. If that cannot be told, it counts as watched and `unsure` says
    why.
    """

    config: KueueConfig
    hooked: bool
    watched: bool
    unsure: Gap | None
    default_queue: Manifest | None

    def is_hooked_for(self, integration: str) -> bool:
        """Older releases call the webhooks of most kinds in the system namespaces too."""
        if self.hooked:
            return True
        return (
            not self.config.has(changes.SYSTEM_NAMESPACES_SKIPPED) and integration not in _ALWAYS_SKIP_SYSTEM_NAMESPACES
        )

    @property
    def sees_pods(self) -> bool:
        return self.hooked and (self.config.implies_pods or "pod" in self.config.frameworks)


class WebhookDefaults(NamedTuple):
    """`seen` says the webhook is called, `held` that it suspends or gates, and `defaulted` that it sets the queue."""

    seen: bool
    held: bool
    queue: str
    queue_at: FieldRef
    defaulted: bool = False

    def changes(self, job: Job) -> bool:
        return self.defaulted or (self.held and not job.suspended)


def namespace_scope(manifest: Manifest, view: View) -> NamespaceScope:
    return view.shared(_namespace_scope, manifest)


def _namespace_scope(manifest: Manifest, view: View) -> NamespaceScope:
    config = kueue_config(manifest, view)
    hooked = manifest.namespace not in ("kube-system", config.namespace)
    watched = hooked and _is_watched(manifest, config, view)
    default_queue = None
    if config.feature_enabled("LocalQueueDefaulting") and (
        watched or not config.has(changes.DEFAULT_QUEUE_ONLY_IF_MANAGED)
    ):
        default_queue = view.peek("LocalQueue", DEFAULT_QUEUE, manifest)
    return NamespaceScope(config, hooked, bool(watched), watched if isinstance(watched, Gap) else None, default_queue)


def _is_watched(manifest: Manifest, config: KueueConfig, view: View) -> bool | Gap:
    if config.manifest is None or "managedJobsNamespaceSelector" not in config.manifest.data:
        return True
    selector, labels = config.namespace_selector, view.namespace_labels(manifest)
    if not isinstance(labels, Gap):
        return selects(selector, labels)
    expressions = selector.get("matchExpressions") or ()
    if {*(selector.get("matchLabels") or ()), *(each.get("key") for each in expressions)} - {NAMESPACE_NAME}:
        return labels
    if manifest.namespace is None or type(manifest.namespace) is Placeholder:
        return selects(selector, {NAMESPACE_NAME: ""}) or labels
    return selects(selector, {NAMESPACE_NAME: manifest.namespace})


def default_job(job: Job, scope: NamespaceScope) -> WebhookDefaults:
    if job.kind.hold == "itself":
        at = job.written.at("spec", "queueName")
        return WebhookDefaults(False, True, at.value or "", at)
    queue, at = named_queue(job, scope.config)
    if not scope.is_hooked_for(job.kind.integration) or job.kind.integration not in scope.config.frameworks:
        return WebhookDefaults(False, False, queue, at)
    return _with_queue(queue, at, scope)


def named_queue(job: Job, config: KueueConfig) -> tuple[str, FieldRef]:
    at = job.labels_at.at(QUEUE_NAME)
    if not at.value and not config.has(changes.QUEUE_ANNOTATION_DROPPED) and job.annotations.get(QUEUE_NAME):
        at = job.annotation_at(QUEUE_NAME)
    return at.value or "", at


def default_pod(pod: Pod, scope: NamespaceScope) -> WebhookDefaults:
    """For a pod whose owner, if it has one, Kueue does not manage."""
    queue, at = pod.labels.get(QUEUE_NAME, ""), pod.at("metadata", "labels", QUEUE_NAME)
    if not scope.sees_pods or not scope.watched:
        return WebhookDefaults(scope.sees_pods, False, queue, at)
    return _with_queue(queue, at, scope)


def _with_queue(queue: str, at: FieldRef, scope: NamespaceScope) -> WebhookDefaults:
    if not queue and scope.default_queue:
        return WebhookDefaults(True, True, DEFAULT_QUEUE, at, defaulted=True)
    takes_all = scope.config.manages_unlabelled and scope.watched
    # Only if that is certain: a wrong guess would flag every plain workload of the project.
    return WebhookDefaults(True, bool(queue) or (takes_all and not scope.unsure and not scope.config.doubt), queue, at)
