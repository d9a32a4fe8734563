"""What to say of a job that Kueue does not manage: that it was meant to, or that nothing will resume it."""

from kqlint.cluster.kueue.webhooks.defaulting import ANNOTATION_DROPPED_IN, NamespaceScope, WebhookDefaults
from kqlint.cluster.view import View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap, Message, Notes, Reason
from kqlint.kube.target import show_version
from kqlint.kube.unknowns import is_unknown
from kqlint.model.jobs.job import Job
from kqlint.model.jobs.keys import PREFIX
from kqlint.text.values import Fix
from kqlint.text.words import edits_between, listed, suggesting

_EXTERNAL = Gap("a job is queued by its own operator, which Kueue's Configuration lists under externalFrameworks")
_OTHER_SPELLINGS = ("kueue.x-k8s.io/queue", "kueue.x-k8s.io/local-queue", "kueue.sh/queue-name", "kueue/queue-name")


def bypass_notes(job: Job, defaults: WebhookDefaults, scope: NamespaceScope, pods_queued: bool) -> Notes:
    """Why a job that seems meant for Kueue is not managed. With `pods_queued`, Kueue takes its pods one by one."""
    if pods_queued and job.kind.hold != "suspend":
        return ()
    if defaults.queue and _is_external(job, scope):
        return (_EXTERNAL,)
    if job.suspended:
        effect = "will stay suspended for ever"
    else:
        effect = "will be queued pod by pod, not as a whole" if pods_queued else "will run outside Kueue's quota"
    reason = _overlooked(job, defaults, scope, effect) if defaults.queue else misplaced_queue(job, effect)
    if reason:
        return (reason if job.suspended else reason.as_remark(),)
    if not job.suspended:
        return ()
    message = f"{job.manifest.title} will stay suspended: it names no queue, so Kueue will never resume it"
    at = job.written.at(*job.kind.suspend)
    help = f"add the label {QUEUE_NAME}, or remove `suspend`"
    return (Reason("suspended-without-queue", message, at, help, (job.labels_at.at(QUEUE_NAME),)).as_warning(),)


def may_be_captured(
    job: Job, defaults: WebhookDefaults, pod_defaults: WebhookDefaults | None, scope: NamespaceScope, view: View
) -> Reason | None:
    """For a job with no queue, where a Configuration that manages such jobs may be this cluster's.

    It is worth a warning only in a namespace that is plainly meant for Kueue: one that is opted in, or has queues.
    """
    config, manifest = scope.config, job.manifest
    is_seen = defaults.seen or (pod_defaults is not None and pod_defaults.seen)
    if scope.unsure or not is_seen or not manifest.namespace or is_unknown(job.labels_at):
        return None
    is_opted_in = bool(config.namespace_selector.get("matchLabels"))
    if not is_opted_in and not view.every("LocalQueue", manifest).items:
        return None
    message = Message(
        manifest.title, "may never be admitted", "it names no LocalQueue, and Kueue manages such jobs too"
    )
    help = f"add the label {QUEUE_NAME}, or give the namespace a LocalQueue named default"
    related = config.refs("manageJobsWithoutQueueName", label="makes Kueue hold it")
    return Reason("local-queue-not-found", message, manifest.at("metadata", "name"), help, related).doubted(
        config.doubt
    )


def _is_external(job: Job, scope: NamespaceScope) -> bool:
    kind, listed = job.manifest.kind, scope.config.at("integrations", "externalFrameworks")
    return listed is not None and any(each.startswith(f"{kind}.") for each in listed.value or ())


def unwatched_namespace(job: Job, queue_at: FieldRef, scope: NamespaceScope, effect: str) -> Reason:
    manifest, config = job.manifest, scope.config
    message = f"{manifest.title} {effect}: Kueue manages nothing in namespace {manifest.namespace}"
    if not scope.hooked:
        return Reason("namespace-not-managed", message, queue_at, "use another namespace than Kueue's or the system's")
    help = "label the namespace so that managedJobsNamespaceSelector matches it, or use another"
    related = config.refs("managedJobsNamespaceSelector", label="does not match it")
    return Reason("namespace-not-managed", message, queue_at, help, related).doubted(config.doubt)


def integration_off(job: Job, integration: str, queue_at: FieldRef, scope: NamespaceScope, effect: str) -> Reason:
    config = scope.config
    where = "Kueue's Configuration" if config.manifest else f"Kueue {show_version(config.version)} as shipped"
    message = f"{job.manifest.title} {effect}: the integration {integration} is off in {where}"
    help = f"add `{integration}` to integrations.frameworks in Kueue's Configuration"
    if integration not in config.release.integrations:
        help = "upgrade Kueue: this release cannot queue the kind"
    related = config.refs("integrations", "frameworks", label="the integrations that are on")
    return Reason("integration-off", message, queue_at, help, related).doubted(config.doubt)


def _overlooked(job: Job, defaults: WebhookDefaults, scope: NamespaceScope, effect: str) -> Reason:
    """Why Kueue ignores a job that has the queue label in the usual place."""
    if not job.kind.integration:
        template = job.pod_sets[0].pod.at("metadata", "labels", QUEUE_NAME)
        message = f"{job.manifest.title} {effect}: Kueue does not read the labels of a {job.manifest.kind}"
        help, fix = "move the label to the pod template", Fix("move", defaults.queue_at.path, template.path)
        return Reason("queue-label-misplaced", message, defaults.queue_at, help, fixes=(fix,))
    if not scope.is_hooked_for(job.kind.integration) or (defaults.seen and not scope.watched):
        return unwatched_namespace(job, defaults.queue_at, scope, effect)
    return integration_off(job, job.kind.integration, defaults.queue_at, scope, effect)


def misplaced_queue(job: Job, effect: str) -> Reason | None:
    """The queue is named where Kueue does not look, or under a misspelt key."""
    title, right = job.manifest.title, job.written.at("metadata", "labels", QUEUE_NAME)
    if QUEUE_NAME in job.annotations:
        message = f"{title} {effect}: its queue is an annotation, which Kueue stopped reading in "
        return annotation_to_label(job, message + ANNOTATION_DROPPED_IN)
    holders = [*job.unread, *(each.pod.at("metadata") for each in job.pod_sets if each.pod.written != job.written)]
    places = [holder.at(section, QUEUE_NAME) for holder in holders for section in ("labels", "annotations")]
    if found := [place for place in places if place.value and place.manifest is job.manifest]:
        owner = "spec.jobTemplate.metadata.labels" if job.written.path else f"the {job.manifest.kind}'s own labels"
        message = f"{title} {effect}: Kueue looks for the queue only in {owner}"
        fixes = (Fix("move", found[0].path, right.path),)
        is_plain = len({place.value for place in found}) == 1 and not job.inherited_labels
        return Reason("queue-label-misplaced", message, found[0], f"move it to {owner}", fixes=fixes * is_plain)
    if key := next(filter(_is_misspelt, job.labels), None):
        message = f"{title} {effect}: {key} is not the label that Kueue reads"
        return Reason("queue-label-misplaced", message, job.labels_at.at(key), suggesting(QUEUE_NAME))
    return None


def annotation_to_label(job: Job, message: str) -> Reason:
    """A Job with no labels gets its pod template's. Moving the annotation would end that, so it then has no fix."""
    at, right = job.annotation_at(QUEUE_NAME), job.written.at("metadata", "labels", QUEUE_NAME)
    inherited = job.labels.items() if job.inherited_labels else ()
    if lost := [key for key, value in inherited if key.startswith(PREFIX) and (key, value) != (QUEUE_NAME, at.value)]:
        help = f"move it to `labels`, with {listed(lost)}: a Job takes its template's labels only while it has none"
        return Reason("queue-name-annotation", message, at, help, tuple(map(job.labels_at.at, lost)))
    fix = Fix("move", at.path, right.path)
    return Reason("queue-name-annotation", message, at, "move it to `labels`", fixes=(fix,))


def _is_misspelt(key: str) -> bool:
    return "ueue" in key and key != QUEUE_NAME and (key in _OTHER_SPELLINGS or edits_between(key, QUEUE_NAME, 3) <= 3)
