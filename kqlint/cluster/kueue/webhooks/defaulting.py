"""What Kueue's webhooks do to a new job or pod: give it a queue, and hold it back."""

from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import View
from kqlint.kube.labels import NAMESPACE_NAME, QUEUE_NAME
from kqlint.kube.manifest import Manifest, Spot
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap
from kqlint.kube.selectors import selects
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs.job import Job
from kqlint.records import NamedTuple
from kqlint.text.values import Placeholder

DEFAULT_QUEUE = "default"
ANNOTATION_DROPPED = (0, 15)


class Setting(NamedTuple):
    """Kueue as one namespace meets it.

    Its webhooks are called for every namespace but the system ones. Its controllers act only in a `watched` one; where
    that cannot be told, it counts as watched and `unsure` says why.
    """

    config: KueueConfig
    hooked: bool
    watched: bool
    unsure: Gap | None
    default_queue: Manifest | None

    @property
    def sees_pods(self) -> bool:
        return self.hooked and (self.config.implies_pods or "pod" in self.config.frameworks)


class Reception(NamedTuple):
    """`seen` says that a webhook is called for it, and `held` that the webhook suspends or gates it."""

    seen: bool
    held: bool
    queue: str
    queue_at: Spot
    defaulted: bool = False

    def changes(self, job: Job) -> bool:
        return self.defaulted or (self.held and not job.suspended)


def setting_of(manifest: Manifest, view: View) -> Setting:
    return view.shared(_setting, manifest)


def _setting(manifest: Manifest, view: View) -> Setting:
    config = kueue_config(manifest, view)
    hooked = manifest.namespace not in ("kube-system", config.namespace)
    watched = hooked and _is_watched(manifest, config, view)
    default_queue = view.peek("LocalQueue", DEFAULT_QUEUE, manifest) if watched else None
    if default_queue and not config.gate("LocalQueueDefaulting"):
        default_queue = None
    return Setting(config, hooked, bool(watched), watched if isinstance(watched, Gap) else None, default_queue)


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


def receive_job(job: Job, setting: Setting) -> Reception:
    if job.kind.hold == "itself":
        at = job.written.at("spec", "queueName")
        return Reception(False, True, at.value or "", at)
    queue, at = named_queue(job, setting.config)
    if not setting.hooked or job.kind.integration not in setting.config.frameworks:
        return Reception(False, False, queue, at)
    return _received(queue, at, setting)


def named_queue(job: Job, config: KueueConfig) -> tuple[str, Spot]:
    at = job.labels_at.at(QUEUE_NAME)
    if not at.value and config.version < ANNOTATION_DROPPED and job.annotations.get(QUEUE_NAME):
        at = job.annotation_at(QUEUE_NAME)
    return at.value or "", at


def receive_pod(pod: Pod, setting: Setting) -> Reception:
    """For a pod whose owner, if it has one, Kueue does not manage."""
    queue, at = pod.labels.get(QUEUE_NAME, ""), pod.at("metadata", "labels", QUEUE_NAME)
    if not setting.sees_pods or not setting.watched:
        return Reception(setting.sees_pods, False, queue, at)
    return _received(queue, at, setting)


def _received(queue: str, at: Spot, setting: Setting) -> Reception:
    if not queue and setting.default_queue:
        return Reception(True, True, DEFAULT_QUEUE, at, defaulted=True)
    takes_all = setting.config.manages_unlabelled and setting.watched
    # A guess that Kueue takes unlabelled work here would flag every plain workload of the project.
    return Reception(True, bool(queue) or (takes_all and not setting.unsure and not setting.config.doubt), queue, at)
