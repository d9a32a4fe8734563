"""What Volcano's webhook refuses in a Job."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from kqlint.cluster.scheduler.gang.volcano import open_queue
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import check_unique, refusal
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.reasons import REJECTED, Message, Notes, Reason
from kqlint.model.jobs.job import entries, number_at
from kqlint.model.jobs.volcano import task_name
from kqlint.text.values import Placeholder
from kqlint.text.words import closest, listed, plural, suggesting

_PLUGINS = ("env", "hcclrank", "mpi", "pytorch", "ray", "ssh", "svc", "tensorflow")
_INTERNAL_EVENTS = ("CommandIssued", "OutOfSync", "PodRunning")
_OWN_PLUGIN = "a build of Volcano may have plugins of its own"


def job_refusals(manifest: Manifest, view: View) -> Notes:
    spec = manifest.at("spec")
    reasons = (*_task_refusals(spec), *_plugin_refusals(spec), *_volume_refusals(spec), *_policy_refusals(spec))
    queue_at = spec.at("queue")
    return reasons or open_queue(queue_at, queue_at, Message(manifest.title, REJECTED), view)[1]


def _task_refusals(spec: FieldRef) -> Iterator[Reason]:
    tasks = list(entries(spec.at("tasks")))
    if not tasks:
        yield refusal("missing-field", spec.at("tasks"), "it has no tasks", "add one")
        return
    yield from check_unique("task", (task.at("name") for task in tasks if task.at("name").value))
    pods, least = sum(number_at(task.at("replicas"), 0) for task in tasks), spec.at("minAvailable")
    if number_at(least, 0) > pods and not spec.manifest.unknown_paths:
        why = f"its minAvailable is {least.value}, and its tasks have only {plural(pods, 'pod')}"
        yield refusal("gang-never-whole", least, why, f"lower it to {pods}, or add replicas")
    for task in tasks:
        yield from _one_task_refusals(task)
        yield from _policy_refusals(task)
    yield from _dependency_refusals(tasks)


def _one_task_refusals(task: FieldRef) -> Iterator[Reason]:
    manifest, name = task.manifest, task_name(task)
    replicas, least = task.at("replicas"), task.at("minAvailable")
    if number_at(least, 0) > number_at(replicas, 0):
        why = f"task {name} has a minAvailable of {least.value}, and only {plural(number_at(replicas, 0), 'replica')}"
        yield refusal("gang-never-whole", least, why, "lower minAvailable, or add replicas", replicas)
    pod_name = f"{manifest.name}-{name}-{task.path[-1]}"
    if Placeholder not in (type(manifest.name), type(name)) and (fault := qualified_name_fault(pod_name)):
        why = f"the pod name {pod_name} {fault}"
        yield refusal("invalid-name", manifest.at("metadata", "name"), why, "shorten the job's name or the task's")
    partitions = task.at("partitionPolicy")
    size = number_at(partitions.at("totalPartitions"), 0) * number_at(partitions.at("partitionSize"), 0)
    if partitions.value and size != number_at(replicas, 0):
        why = f"the partitions of task {name} hold {plural(size, 'pod')}, and it has {number_at(replicas, 0)}"
        yield refusal("conflicting-fields", replicas, why, "set it to totalPartitions times partitionSize", partitions)


def _dependency_refusals(tasks: list[FieldRef]) -> Iterator[Reason]:
    by_name = {task_name(task): task for task in tasks}
    for task in tasks:
        for needed in entries(task.at("dependsOn", "name")):
            if needed.value not in by_name and Placeholder not in map(type, by_name):
                why = f"task {task_name(task)} depends on {needed.value}, which is no task"
                yield refusal("invalid-value", needed, why, f"use {listed(by_name, 'or')}")
    try:
        TopologicalSorter({name: task.at("dependsOn", "name").value or () for name, task in by_name.items()}).prepare()
    except CycleError as cycle:
        first = cycle.args[1][0]
        why = f"task {first} depends on itself, directly or through other tasks"
        yield refusal("invalid-value", by_name[first].at("dependsOn"), why, "remove one of the dependencies")


def _plugin_refusals(spec: FieldRef) -> Iterator[Reason]:
    plugins = spec.at("plugins")
    for name in plugins.value or ():
        if name not in _PLUGINS:
            meant = closest(name, _PLUGINS)
            help = suggesting(meant) if meant else f"use {listed(_PLUGINS, 'or', len(_PLUGINS))}"
            reason = refusal("invalid-value", plugins.at(name), f"Volcano has no job plugin {name}", help)
            yield reason.doubted("" if meant else _OWN_PLUGIN)
    if "mpi" in (plugins.value or ()):
        arguments = [word.lstrip("-") for each in plugins.value["mpi"] or () for word in each.split("=")]
        master = arguments[arguments.index("master") + 1] if "master" in arguments[:-1] else "master"
        names = [task_name(task) for task in entries(spec.at("tasks"))]
        if names and master not in names and Placeholder not in map(type, names):
            why = f"its mpi plugin needs a task named {master}"
            yield refusal("invalid-value", plugins.at("mpi"), why, f"pass `--master={names[0]}`, or rename the task")


def _volume_refusals(spec: FieldRef) -> Iterator[Reason]:
    volumes = list(entries(spec.at("volumes")))
    yield from check_unique("mountPath", (volume.at("mountPath") for volume in volumes))
    for volume in volumes:
        if bool(volume.at("volumeClaimName").value) == (volume.at("volumeClaim").value is not None):
            why = "a volume needs exactly one of volumeClaim and volumeClaimName"
            yield refusal("conflicting-fields", volume, why, "name a claim that exists, or describe a new one")


def _policy_refusals(holder: FieldRef) -> Iterator[Reason]:
    """The lifecycle policies of the job, or of one task."""
    events: list[FieldRef] = []
    codes: list[FieldRef] = []
    for policy in entries(holder.at("policies")):
        own = {each.value: each for each in (*entries(policy.at("events")), policy.at("event")) if each.value}
        code = policy.at("exitCode")
        if bool(own) == (code.value is not None):
            why = "a policy needs either events or an exitCode, and not both"
            yield refusal("conflicting-fields", policy, why, "keep one of the two")
        elif code.value == 0:
            yield refusal("invalid-value", code, "a policy cannot act on exit code 0", "use the event TaskCompleted")
        elif own and not policy.at("action").value:
            yield refusal("missing-field", policy.at("action"), "a policy has no action", "add one, such as RestartJob")
        events += own.values()
        codes += [code] if code.value else []
    yield from check_unique("policy event", events)
    yield from check_unique("exit code", codes)
    for event in events:
        if event.value in _INTERNAL_EVENTS:
            yield refusal("invalid-value", event, f"the event {event.value} is for Volcano's own use", "remove it")
        elif event.value == "*" and len(events) > 1:
            yield refusal("conflicting-fields", event, "a policy for every event allows no other", "keep one of them")
